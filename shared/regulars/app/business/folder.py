"""A business folder, checked against the actions that this release has."""

from pathlib import Path

from regulars.adapters.business_folder import read_business
from regulars.domain.business import Business
from regulars.domain.errors import BadInput


def load_business(folder: Path) -> Business:
    from regulars.agent.actions import check_actions  # A function that only changes the business needs none of them.

    business = read_business(folder)
    try:
        check_actions(business)
    except BadInput as error:
        raise BadInput(f"{folder}: {error}") from None
    return business
