"""The 3-D scene: its camera, its looks, and dragging classes in it."""

import numpy as np
import pytest
from playwright.sync_api import expect

from discrim_core.app.state.presets import preset

EMPTY_CORNER = (90, 560)  # of the scene, clear of handles and buttons

_CAMERAS = """Object.keys(plot.layout).filter(name => name.startsWith('scene'))
    .map(name => Object.values(plot._fullLayout[name]._scene.getCamera().eye))"""

_UNLOCKED = """() => Object.values(document.querySelector('.scene .canvas')._fullLayout)
    .every(part => !part?._scene || part._scene.camera.view.lastT() < performance.now())"""

# Where Plotly's own matrices put a point of the first scene, in pixels of the page.
_PIXEL = """(plot, point) => {
    const scene = plot._fullLayout.scene._scene;
    const { model, view, projection } = scene.glplot.cameraParams;
    const times = (matrix, vector) => [0, 1, 2, 3]
        .map(row => vector.reduce((sum, value, k) => sum + matrix[4 * k + row] * value, 0));
    const scaled = point.map((value, axis) => value * scene.dataScale[axis]);
    const [x, y, , w] = times(projection, times(view, times(model, [...scaled, 1])));
    const { left, top, width, height } = scene.container.getBoundingClientRect();
    return [left + width * (1 + x / w) / 2, top + height * (1 - y / w) / 2];
}"""


def eyes(tab):
    # A new scene's camera is locked at first.
    tab.page.wait_for_function(_UNLOCKED)
    tab.page.wait_for_timeout(150)  # Plotly's camera glides
    return np.array(tab.plot(_CAMERAS))


def turn(tab, by=(90, 30), start=EMPTY_CORNER, touch=False):
    eyes(tab)
    before = tab.page.url
    tab.drag(start, by, touch)
    tab.page.wait_for_function("before => location.href !== before", arg=before)
    expect(tab.page.locator(".plot.turning")).to_have_count(0)
    tab.idle()


def handles_are_on_their_means(tab):
    scenario = tab.scenario
    eyes(tab)
    for name, mean in zip(scenario.names, scenario.problem.means, strict=True):
        drawn = tab.page.locator(".js-plotly-plot").first.evaluate(_PIXEL, mean.tolist())
        assert tab.centre(f"Mean of {name}") == pytest.approx(drawn, abs=2)


def test_the_camera_is_in_the_link_and_is_no_undo_step(tab):
    tab.open(scenario=preset("space"))
    home = eyes(tab)
    turn(tab)
    turned = eyes(tab)
    assert turned != pytest.approx(home, abs=0.05)
    handles_are_on_their_means(tab)
    expect(tab.button("Undo")).to_be_disabled()

    tab.type("Prior of A, typed", 0.8)
    turn(tab, (40, -20))
    turned = eyes(tab)
    tab.click("Undo")
    assert tab.scenario.problem.priors == pytest.approx(preset("space").problem.priors)
    assert eyes(tab) == pytest.approx(turned, abs=0.01)
    tab.click("Redo")
    assert eyes(tab.go("lessons").go("explore")) == pytest.approx(turned, abs=0.01)
    assert eyes(tab.reload()) == pytest.approx(turned, abs=0.01)

    tab.click("Reset the camera")
    assert tab.scenario.view.camera is None
    assert eyes(tab) == pytest.approx(home, abs=0.01)


def test_scenes_side_by_side_share_a_camera(tab):
    tab.open(scenario=preset("space"))
    turn(tab)
    tab.click("View", "Side by side")
    before = eyes(tab)
    assert len(before) == 3
    assert before == pytest.approx(np.tile(before[0], (3, 1)), abs=1e-3)
    box = tab.page.locator(".scene .plot").bounding_box()
    turn(tab, (-60, 0), start=(box["x"] + 0.95 * box["width"], box["y"] + 0.3 * box["height"]))
    after = eyes(tab)
    assert after[0] != pytest.approx(before[0], abs=0.05)
    assert after == pytest.approx(np.tile(after[0], (3, 1)), abs=1e-3)


def test_the_wheel_and_the_viewpoints_move_the_camera(tab):
    tab.open(scenario=preset("space"))
    eyes(tab)
    before = tab.page.url
    tab.page.mouse.move(*EMPTY_CORNER)
    tab.page.mouse.wheel(0, -200)
    tab.page.wait_for_function("before => location.href !== before", arg=before)
    assert tab.idle().scenario.view.camera.zoom > 1.02
    handles_are_on_their_means(tab)
    for name, axis in (("front", 1), ("side", 0), ("top", 2)):
        tab.click(f"View from the {name}")
        assert np.abs(eyes(tab)[0]).argmax() == axis
        handles_are_on_their_means(tab)


def test_the_slow_turn_goes_on_through_edits_until_it_is_stopped(tab):
    tab.open(scenario=preset("space"))
    home = eyes(tab)
    tab.click("Turn slowly")
    tab.type("Prior of A, typed", 0.8)
    tab.page.wait_for_timeout(600)
    turning = eyes(tab)
    assert turning != pytest.approx(home, abs=0.02)
    assert eyes(tab) != pytest.approx(turning, abs=1e-3)
    tab.click("Turn slowly")
    expect(tab.page.locator(".plot.turning")).to_have_count(0)
    stopped = eyes(tab.idle())
    assert eyes(tab.reload()) == pytest.approx(stopped, abs=0.01)

    tab.click("Turn slowly", "Reset the camera")
    expect(tab.button("Turn slowly")).to_have_attribute("aria-pressed", "false")
    tab.page.wait_for_timeout(400)
    assert eyes(tab.idle()) == pytest.approx(home, abs=0.01)


@pytest.mark.parametrize("device", ["laptop", "phone"])
def test_a_mean_follows_the_pointer_and_the_errors_follow_it(new_tab, device):
    tab = new_tab(device).open(scenario=preset("space"))
    camera = eyes(tab)
    start = tab.centre("Mean of A")
    errors = tab.errors
    drawing = tab.drawing
    with tab.dragging(start, (24, -18), touch=device == "phone"):
        assert tab.errors != errors
        assert tab.drawing != drawing
    assert tab.centre("Mean of A") == pytest.approx(np.add(start, (24, -18)), abs=1.5)
    assert eyes(tab) == pytest.approx(camera, abs=1e-3)
    handles_are_on_their_means(tab)
    tab.shows(tab.scenario)
    tab.click("Undo")
    assert tab.errors == errors


def test_a_finger_turns_the_scene(new_tab):
    tab = new_tab("phone").open(scenario=preset("space"))
    box = tab.page.locator(".scene .plot").bounding_box()
    turn(tab, (70, 0), start=(box["x"] + 20, box["y"] + box["height"] / 2), touch=True)
    assert tab.scenario.problem.means == pytest.approx(preset("space").problem.means)
    handles_are_on_their_means(tab)


def test_a_finger_stretches_a_class(new_tab):
    tab = new_tab("phone").open(scenario=preset("space"))
    before = tab.scenario.problem
    grip = np.array(tab.centre("Middle axis of A"))
    tab.drag(grip, 0.6 * (grip - tab.centre("Mean of A")), touch=True)
    assert np.linalg.det(tab.scenario.problem.covariances[0]) > 1.3 * np.linalg.det(before.covariances[0])
    assert tab.scenario.problem.means == pytest.approx(before.means)


def test_grips_and_keys_stretch_and_move_a_class(tab):
    tab.open(scenario=preset("space"))
    before = tab.scenario.problem
    grip = np.array(tab.centre("Middle axis of A"))
    outwards = 0.6 * (grip - tab.centre("Mean of A"))
    tab.drag(grip, outwards)
    stretched = tab.scenario.problem
    assert np.linalg.det(stretched.covariances[0]) > 1.3 * np.linalg.det(before.covariances[0])
    assert stretched.covariances[1:] == pytest.approx(before.covariances[1:])
    assert tab.centre("Long axis of A") == pytest.approx(grip + outwards, abs=3)  # its longest now

    start = tab.centre("Mean of B")
    tab.label("Mean of B").focus()
    with tab.holding("ArrowUp", 5):
        pass
    assert tab.centre("Mean of B") == pytest.approx(np.add(start, (0, -20)), abs=1.5)
    tab.label("Short axis of B").focus()
    tab.press("Shift+ArrowLeft")
    assert tab.scenario.problem.covariances[1] != pytest.approx(before.covariances[1])
    tab.shows(tab.scenario)


def test_each_look_is_one_click_and_the_slice_can_be_put_away(tab):
    def traces():
        return tab.plot("plot.data.map(trace => trace.name)")

    tab.open(scenario=preset("space"))
    whole = tab.page.locator(".scene .plot").bounding_box()["width"]
    assert whole > 0.6 * 1366
    assert "walls" in traces()
    tab.click("Ellipsoids")
    assert {"ellipsoids", "misclassified"} <= set(traces())
    tab.click("Solids")
    together = tab.drawing
    tab.label("Pull the solids apart").focus()
    tab.press("End")
    assert tab.drawing != together
    assert "solids" in traces() and tab.reload().scenario.view.gap == 1

    tab.click("Walls", "Slice")
    expect(tab.label("Mean of A on the slice")).to_be_visible()
    handles_are_on_their_means(tab)
    tab.click("Slice")
    assert tab.page.locator(".scene .plot").bounding_box()["width"] == whole
