"""EventBridge, daily: queues a greeting for each coming birthday."""

from typing import Any

from regulars.web.cold_start import cold_start

with cold_start():
    from regulars.app.customers.birthdays import scan
    from regulars.web.lambda_logs import log_as_json
    from regulars.wiring import Deployed

    log_as_json()
    app = Deployed()


def handler(event: dict[str, Any], context: object) -> dict[str, int]:
    found = scan(app())
    return {"queued": len(found.queued), "scheduled": len(found.scheduled), "skipped": len(found.skipped)}
