import queue
import threading

import cv2
import numpy as np
import pytest

from companion.camera import retrying
from companion.camera.loop import LOOK_SECONDS, CameraLoop
from companion.camera.tray import Tray
from companion.errors import BadInput
from hardware.cameras import CameraError
from tests.vision.dealing import HEIGHT, WIDTH, Pose, Stage

HERE, THERE = Pose(300, 300), Pose(700, 400, 20)
UNPLUGGED = "The camera is unplugged: plug it in."


class StageCamera:
    label, held = "Stage", None

    def __init__(self, stage):
        self.stage, self.calls = stage, []
        self.trouble = {}

    def _call(self, name):
        self.calls.append(name)
        trouble = self.trouble.get(name)
        if isinstance(trouble, Exception):
            raise trouble
        return trouble and trouble()

    def capture(self):
        self._call("capture")
        return self.stage.frame()

    def __getattr__(self, name):
        return lambda *_: self._call(name)


class Rig:
    def __init__(self):
        self.now, self.reports, self.stage = 0.0, [], Stage()
        self.camera = StageCamera(self.stage)
        self.camera_loop = CameraLoop(self.camera, self.stage, self.reports.append, lambda: self.now)

    def run(self, steps=4, seconds_each=0.1):
        """Gives the reports of these steps alone."""
        self.reports.clear()
        for _ in range(steps):
            self.now += seconds_each
            self.camera_loop.step()
        return list(self.reports)

    def wake(self):
        self.camera_loop.watch(True)
        return self.run()

    def rest(self):
        self.camera_loop.watch(False)
        return self.run()


@pytest.fixture
def rig():
    return Rig()


def test_at_rest_the_camera_is_tried_once_and_nothing_is_read_or_shown(rig):
    rig.stage.cards["QS"] = HERE
    assert rig.run(10) == [Tray("resting")]
    assert [call for call in rig.camera.calls if call != "rest"] == ["open", "hold", "capture"]
    assert (rig.stage.readings, rig.camera_loop.preview()) == (0, None)


def test_a_card_is_reported_once_and_then_there_is_silence(rig):
    assert rig.wake() == [Tray("waiting"), Tray("reading"), Tray("settled")]
    rig.stage.cards["QS"] = HERE
    assert rig.run()[-2:] == [Tray("hand"), Tray("settled", ("QS",), placed=("QS",))]
    assert rig.run(10) == []


def test_every_wake_reports_the_settled_tray_however_short_the_rest(rig):
    rig.stage.cards["QS"] = HERE
    rig.wake()
    rig.camera_loop.watch(False)
    assert rig.wake()[-1] == Tray("settled", ("QS",))
    assert rig.wake() == []


def test_a_card_that_was_there_when_the_box_asked_is_seen_but_not_placed(rig):
    rig.stage.cards["QS"] = HERE
    assert rig.wake()[-1] == Tray("settled", ("QS",))
    assert rig.rest() == [Tray("resting")]
    rig.stage.cards["QS"] = THERE
    assert rig.wake()[-1] == Tray("settled", ("QS",))


@pytest.mark.parametrize("reader_is_ready", [True, False])
def test_a_card_laid_just_after_the_first_frame_counts(rig, reader_is_ready):
    rig.camera_loop.use_reader(rig.stage if reader_is_ready else None)
    rig.stage.cards["QS"] = HERE
    rig.camera_loop.watch(True)
    rig.run(1)
    first_reading, read = [] if reader_is_ready else [rig.stage.read(None)], rig.stage.read
    rig.stage.read = lambda *looked_at: first_reading.pop() if first_reading else read(*looked_at)
    rig.stage.cards["2H"] = THERE
    rig.camera_loop.use_reader(rig.stage)
    assert [card for tray in rig.run(8) for card in tray.placed] == ["2H"]


def test_an_open_set_up_page_is_given_as_the_reason_why_nothing_counts(rig):
    rig.wake()
    rig.camera_loop.look(whole=True)
    assert rig.reports[-1] == Tray("set-up")


def test_the_preview_is_outlined_encoded_once_and_gone_the_moment_the_camera_rests(rig):
    rig.stage.table, rig.stage.cards["QS"] = "black mat", HERE
    rig.wake()
    jpeg = rig.camera_loop.preview().jpeg
    assert rig.camera_loop.preview().jpeg is jpeg
    assert rig.camera_loop.preview().labels == [
        ("QS", *(pytest.approx(share, abs=0.01) for share in (0.31, 0.42)))
    ]
    blue, green, red = cv2.split(
        cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR).astype(np.int16)
    )
    outline = np.argwhere((green > red + 60) & (green > blue + 60)) * WIDTH / green.shape[1]
    assert outline.mean(axis=0) == pytest.approx((HERE.y, HERE.x), abs=15)
    rig.camera_loop.watch(False)
    assert rig.camera_loop.preview() is None


def test_with_no_camera_the_tray_is_absent_and_that_is_no_fault():
    reports = []
    camera_loop = CameraLoop(None, Stage(), reports.append)
    camera_loop.watch(True)
    camera_loop.lock()
    camera_loop.step()
    assert (camera_loop.look(whole=True), camera_loop.fault, reports) == (None, None, [Tray("absent")])


def test_an_absent_camera_is_known_at_rest_and_is_picked_up_when_it_comes(rig):
    rig.camera.trouble["open"] = CameraError(UNPLUGGED, restart_helps=True)
    assert rig.run(100) == [Tray("fault", fault=UNPLUGGED)]
    assert 2 <= rig.camera.calls.count("open") <= 6
    assert (rig.camera_loop.fault, rig.camera_loop.beyond_recovery) == (UNPLUGGED, False)
    rig.camera.trouble.clear()
    assert rig.run(2, seconds_each=5) == [Tray("resting")]


@pytest.mark.parametrize("error", [CameraError(UNPLUGGED), ZeroDivisionError()])
def test_a_camera_that_drops_out_comes_back_without_counting_its_card_again(rig, error):
    rig.stage.cards["QS"] = HERE
    rig.wake()
    rig.camera.trouble = {"capture": error, "close": error}
    assert [tray.activity for tray in rig.run(10, seconds_each=5)] == ["fault"]
    assert rig.camera_loop.preview() is None
    rig.camera.trouble.clear()
    assert rig.run(4, seconds_each=5)[-1] == Tray("settled", ("QS",))


@pytest.mark.parametrize("restart_helps", [True, False])
def test_recovery_has_failed_for_good_only_if_a_restart_could_help(rig, restart_helps):
    rig.wake()
    rig.camera.trouble["capture"] = CameraError(UNPLUGGED, restart_helps=restart_helps)
    rig.run(2, seconds_each=5)
    assert not rig.camera_loop.beyond_recovery
    rig.run(retrying.RECOVERY_ATTEMPTS, seconds_each=5)
    assert rig.camera_loop.beyond_recovery == restart_helps


def test_a_hang_is_reported_from_outside_the_stuck_thread():
    rig, reports, stuck, freed = Rig(), queue.Queue(), threading.Event(), threading.Event()
    rig.camera.trouble["capture"] = lambda: (stuck.set(), freed.wait(30))
    with CameraLoop(rig.camera, rig.stage, reports.put, lambda: rig.now) as camera_loop:
        assert stuck.wait(10)
        rig.now += retrying.HUNG_SECONDS + 1
        assert (reports.get(timeout=10), camera_loop.beyond_recovery) == (
            Tray("fault", fault=retrying.HUNG),
            False,
        )
        rig.now += retrying.STUCK_SECONDS
        assert camera_loop.beyond_recovery
        freed.set()
        assert (reports.get(timeout=10), camera_loop.beyond_recovery) == (Tray("resting"), False)
    assert rig.camera.calls[-1] == "close"


def test_a_reader_that_raises_is_a_fault_that_names_no_card(rig, caplog):
    class Broken:
        def read(self, _picture, hint=None):
            raise KeyError("QS")

    rig.stage.cards["QS"] = HERE
    rig.camera_loop.use_reader(Broken())
    assert [tray.activity for tray in rig.wake()] == ["waiting", "fault"]
    assert caplog.messages == ["The reader raised KeyError."]
    assert "QS" not in caplog.text + rig.camera_loop.fault
    rig.camera_loop.use_reader(rig.stage)
    assert rig.run()[-1].cards == ("QS",)


def test_looking_keeps_the_camera_awake_for_a_while_and_reads_nothing(rig):
    rig.stage.cards["QS"] = HERE
    assert rig.camera_loop.look(whole=True).shape == (HEIGHT, WIDTH, 3)
    assert rig.run() == []
    assert (rig.camera.calls[-1], rig.stage.readings, rig.camera_loop.preview()) == ("capture", 0, None)
    rig.run(1, seconds_each=LOOK_SECONDS)
    assert rig.camera.calls[-1] == "rest"


def test_a_card_being_taught_does_not_count_for_a_game_that_is_waiting(rig):
    rig.wake()
    rig.camera_loop.look(whole=False)
    rig.stage.cards["QS"] = HERE
    assert rig.run() == []
    del rig.stage.cards["QS"]
    assert rig.run(4, seconds_each=LOOK_SECONDS)[-1] == Tray("settled")


def test_a_look_from_another_thread_gets_the_tray_as_it_is_now(rig):
    with CameraLoop(rig.camera, rig.stage, rig.reports.append) as camera_loop:
        bare = camera_loop.look(whole=True)
        rig.stage.cards = {"2H": HERE}
        assert camera_loop.look(whole=True)[HERE.y, HERE.x, 0] > bare[HERE.y, HERE.x, 0] + 100


def test_only_the_tray_is_looked_at_and_movement_beside_it_is_ignored(rig):
    rig.camera_loop.set_tray([(0, 0), (0.25, 0), (0.25, 0.5), (0, 0.5)])
    rig.wake()
    rig.stage.hand = THERE
    assert rig.run() == []
    with pytest.raises(BadInput):
        rig.camera_loop.set_tray([(0, 0)] * 4)
    assert rig.camera_loop.look(whole=False).shape == (HEIGHT / 2, WIDTH / 4, 3)


def test_a_reopened_camera_goes_back_to_its_lock_and_never_locks_anew(rig):
    rig.camera_loop.lock()
    rig.camera.trouble["capture"] = CameraError(UNPLUGGED)
    rig.wake()
    rig.camera.trouble.clear()
    rig.camera.calls.clear()
    rig.run(seconds_each=5)
    assert rig.camera.calls[:3] == ["open", "hold", "capture"]
    assert "lock" not in rig.camera.calls


def test_a_camera_that_is_switched_off_is_freed_and_is_no_fault(rig):
    rig.wake()
    rig.camera_loop.switch(False)
    assert rig.run() == [Tray("absent")]
    assert (rig.camera.calls[-1], rig.camera_loop.has_camera) == ("close", False)
    rig.camera_loop.switch(True)
    assert rig.run()[-1].activity == "settled"
