"""`pn`: follows one object and learns a detector for it (Kalal, Matas and Mikolajczyk)."""

from edged import Context, Factory, Follower, Settings, hookimpl


class PnSettings(Settings):
    constraints: list[str] = ["trajectory", "surround"]  # noqa: RUF012 (pydantic copies it)
    """What corrects the detector as it runs. With none, it knows only the first frame."""


def _build(settings: PnSettings, context: Context) -> Follower:
    from edged_plugins.followers.pn.follower import PnFollower

    return PnFollower({name: context.constraint(name) for name in settings.constraints})


@hookimpl
def edged_factories() -> list[Factory[PnSettings]]:
    summary = "P-N tracking: learns the object as it follows it, and finds it when it returns"
    return [Factory("follower", "pn", summary, PnSettings, _build)]
