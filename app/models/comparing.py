"""Edits to the setups that a scene lays side by side."""

from dataclasses import replace

from ssl_core.runs.tasks import task_of
from ssl_core.scenes.curves import blank_curve
from ssl_core.scenes.scene import Scene, Setup


def with_setups_of(old: Scene, new: Scene) -> Scene:
    """New data under the old setups.

    Classifiers and regressors cannot take each other's data, so between the two kinds the new data keeps its own.
    """
    return replace(new, setups=old.setups) if task_of(old.setups[0]) is task_of(new) else new


def ready_to_draw(scene: Scene) -> Scene:
    """An empty scene takes the kind of canvas that its algorithm needs: a plane, or a feature and a target."""
    if len(scene) or task_of(scene.setups[0]) is task_of(scene):
        return scene
    blank = Scene() if scene.target is not None else blank_curve(scene.setups)
    return replace(scene, **{name: getattr(blank, name) for name in ("points", "features", "classes", "target")})


def with_rival(scene: Scene, setup: Setup) -> Scene:
    return replace(scene, setups=(*scene.setups, setup))


def without_setup(scene: Scene, place: int) -> Scene:
    """Once only standardized setups are left, the scene standardizes for them, so that its check box says so."""
    scene = replace(scene, setups=(*scene.setups[:place], *scene.setups[place + 1 :]))
    return with_standardizing(scene, True) if all(setup.standardize for setup in scene.setups) else scene


def with_standardizing(scene: Scene, standardize: bool) -> Scene:
    """For every setup alike. The PCA is fitted anew."""
    setups = tuple(replace(setup, standardize=False) for setup in scene.setups)
    return replace(scene, setups=setups, standardize=standardize, projection=None)


def baseline_of(scene: Scene, place: int) -> int | None:
    """Where the supervised twin of a setup stands, if it is shown."""
    twin = replace(scene.setups[place], supervised=True)
    return scene.setups.index(twin) if twin in scene.setups else None


def with_setup_changed(scene: Scene, place: int, setup: Setup) -> Scene:
    """A baseline follows its algorithm, so that the comparison stays fair."""
    old = replace(scene.setups[place], supervised=False)
    twin = baseline_of(scene, place)
    if twin is not None and scene.setups[place].supervised and old in scene.setups:
        place = scene.setups.index(old)
    if twin is not None and twin != place and scene.setups.count(old) == 1:
        scene = scene.with_setup(replace(setup, supervised=True), twin)
    return ready_to_draw(scene.with_setup(replace(setup, supervised=scene.setups[place].supervised), place))
