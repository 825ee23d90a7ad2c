"""What we believe of picamera2. The fake must pass this here, and the real one in `make test-camera`."""

import pytest

from tests.hardware.fake_picamera2 import Rig

MODE = {"output_size": (2304, 1296), "bit_depth": 10}


def configured(camera, **changes):
    main = {"size": (1920, 1080), "format": "RGB888"}
    options = {"main": main, "sensor": MODE, "buffer_count": 4} | changes
    camera.configure(camera.create_video_configuration(**options))
    return camera


class Beliefs:
    """Needs `rig`: a `Picamera2` with one imx708 that gives only NV12, and `hung`, to stop its frames."""

    @pytest.fixture
    def camera(self, rig):
        camera = rig.Picamera2(0)
        yield camera
        camera.cancel_all_and_flush()
        camera.close()

    def test_cameras_are_listed_with_a_model_and_an_id(self, rig):
        [found] = rig.Picamera2.global_camera_info()
        assert (found["Model"], "/usb" in found["Id"], found["Num"]) == ("imx708", False, 0)

    def test_a_camera_that_is_not_there_raises(self, rig):
        with pytest.raises(RuntimeError, match="No camera number 1"):
            rig.Picamera2(1)

    def test_a_stopped_camera_is_still_busy_and_a_closed_one_is_free(self, rig, camera):
        configured(camera).start()
        camera.stop()
        with pytest.raises(RuntimeError, match="__init__ sequence"):
            rig.Picamera2(0)
        camera.close()
        rig.Picamera2(0).close()

    def test_the_format_may_be_changed_without_a_word(self, camera):
        assert configured(camera).camera_config["main"]["format"] == "NV12"

    def test_a_control_that_is_not_offered_raises(self, camera):
        assert "Saturation" not in camera.camera_controls
        with pytest.raises(RuntimeError, match="not advertised by libcamera"):
            camera.set_controls({"Saturation": 1.0})

    def test_a_key_that_a_stream_does_not_have_raises(self, camera):
        with pytest.raises(ValueError, match="Bad key"):
            configured(camera, main={"width": 1920})

    def test_a_frame_has_the_configured_size_and_outlasts_its_request(self, camera):
        configured(camera).start()
        with camera.captured_request(wait=5.0) as request:
            frame = request.make_array("main")
        camera.close()
        assert frame.shape == (1080 * 3 // 2, 1920)
        assert frame[0, 0] == pytest.approx(81, abs=6)  # the brightness of red

    def test_a_stopped_camera_times_out_and_gives_frames_once_started_again(self, camera):
        configured(camera).start()
        camera.stop()
        with pytest.raises(TimeoutError):
            camera.capture_metadata(wait=0.3)
        camera.cancel_all_and_flush()
        camera.start()
        assert isinstance(camera.capture_metadata(wait=5.0), dict)

    def test_after_a_time_out_stop_waits_behind_the_capture_until_that_is_cancelled(self, rig, camera):
        rig.hung = True
        configured(camera).start()
        with pytest.raises(TimeoutError), camera.captured_request(wait=0.3):
            pass
        assert self.would_hang(camera.stop)
        camera.cancel_all_and_flush()
        assert not self.would_hang(camera.stop)


class TestTheFake(Beliefs):
    @pytest.fixture
    def rig(self):
        rig = Rig()
        rig.forced_format = "NV12"
        return rig

    def would_hang(self, call):
        try:
            call()
        except AssertionError as misuse:
            return "for ever" in str(misuse)
        return False
