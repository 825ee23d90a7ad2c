"""The one building block of every network."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional


def convolution(inputs: int, outputs: int, stride: int = 1, size: int = 3) -> nn.Module:
    return nn.Sequential(
        _Convolution(inputs, outputs, size, stride, padding=(size - 1) // 2, bias=False),
        nn.BatchNorm2d(outputs),
        nn.ReLU(inplace=True),
    )


class _Convolution(nn.Conv2d):
    def forward(self, pictures: Tensor) -> Tensor:
        if not self.training:
            return super().forward(pictures)
        return _QuickGradients.apply(pictures, self.weight, self.stride[0], self.padding[0])


class _QuickGradients(torch.autograd.Function):
    """A convolution whose gradients are plain matrix products. PyTorch's own take twice as long on Arm."""

    @staticmethod
    def forward(context: Any, pictures: Tensor, weight: Tensor, stride: int, padding: int) -> Tensor:
        context.save_for_backward(pictures, weight)
        context.layout = stride, padding
        return functional.conv2d(pictures, weight, None, stride, padding)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        (pictures, weight), (stride, padding) = context.saved_tensors, context.layout
        outputs, inputs, size, _ = weight.shape
        padded = functional.pad(pictures.permute(0, 2, 3, 1), (0, 0, *[padding] * 4))
        windows = padded.unfold(1, size, stride).unfold(2, size, stride).permute(0, 1, 2, 4, 5, 3)
        by_pixel = gradient.permute(0, 2, 3, 1).reshape(-1, outputs)
        of_weight = (by_pixel.T @ windows.reshape(len(by_pixel), -1)).view(outputs, size, size, inputs)
        if not context.needs_input_grad[0]:
            of_pictures = None
        elif stride == 1:
            flipped = weight.flip(2, 3).transpose(0, 1).contiguous(memory_format=torch.channels_last)
            of_pictures = functional.conv2d(gradient, flipped, None, 1, size - 1 - padding)
        else:
            shares = (by_pixel @ weight.permute(0, 2, 3, 1).reshape(outputs, -1)).view(windows.shape)
            total = torch.zeros_like(padded)
            rows, columns = windows.shape[1:3]
            for y in range(size):
                for x in range(size):
                    total[:, y::stride, x::stride][:, :rows, :columns] += shares[:, :, :, y, x]
            height, width = pictures.shape[2:]
            of_pictures = total[:, padding : padding + height, padding : padding + width].permute(0, 3, 1, 2)
        return of_pictures, of_weight.permute(0, 3, 1, 2), None, None
