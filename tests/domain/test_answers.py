import pytest

from regulars.domain.answers import asks_for_human, read_answer
from regulars.domain.opt_outs import read_change


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        *(
            (text, "yes")
            for text in ("Yes", "ok save it", "Done", "yep, that's right!", "oui", "好的", "Yes please 👍")
        ),
        *((text, "no") for text in ("no", "No thanks.", "nope, that's wrong")),
        *((text, "cancel") for text in ("cancel", "no, never mind", "Discard it please", "don't save")),
        *(
            (text, None)
            for text in ("No, make it Tuesday", "yes but high priority", "ok?", "ok 👎", "yes no", "not ok")
        ),
        *((text, None) for text in ("thanks", "", "don't do it", "yes 5", "ok cancel", "ok " * 500)),
    ],
)
def test_only_a_bare_answer_is_read_by_code(text, answer):
    assert read_answer(text) == answer


@pytest.mark.parametrize(
    ("text", "channel", "change"),
    [
        ("STOP", "instagram", "stop"),
        ("Please stop messaging me.", "api", "stop"),
        ("Stop offers", "whatsapp", "no_marketing"),
        ("cancel", "sms", "stop"),
        ("cancel", "whatsapp", None),
        ("Can I stop by?", "sms", None),
        ("when do you start", "sms", None),
    ],
)
def test_only_a_whole_message_opts_out(text, channel, change):
    assert read_change(text, channel) == change


@pytest.mark.parametrize(
    ("text", "asks"),
    [("Human please", True), ("can I talk to a real person?", True), ("a gift for a person I like", False)],
)
def test_a_request_for_a_human_is_read_by_code(text, asks):
    assert asks_for_human(text) == asks
