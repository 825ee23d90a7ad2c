import cv2

# As in the product: more threads would only spend more CPU.
cv2.setNumThreads(1)
