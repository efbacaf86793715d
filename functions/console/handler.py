"""API Gateway: the owner's pages."""

from typing import Any

from regulars.web.cold_start import cold_start

with cold_start():
    from regulars.web.console.site import console
    from regulars.web.lambda_logs import log_as_json
    from regulars.wiring import Deployed

    log_as_json()
    app = Deployed()
    serve = console()


def handler(event: dict[str, Any], context: object) -> dict[str, Any]:
    return serve(app(), event)
