"""Memory across threads, and records that are saved only when meant."""

from regulars.cli.demos.stage import Stage


def play() -> None:
    with Stage("assistant") as stage:
        stage.introduce()
        stage.step("A profile and a standing instruction")
        stage.converse("me", "you", "My name is Sam. I live in Leeds.")
        stage.converse("me", "you", "When creating tasks, always include local recommendations.")
        stage.step("A to-do is saved at once")
        stage.converse("me", "you", "Add a task: Find a gym closer to my home by next Friday")
        stage.step("An expense is a draft until it is confirmed")
        for text in ("Spent 42.50 on groceries", "Change amount to 45", "Yes", "What did I spend this month?"):
            stage.converse("me", "you", text)
        stage.step("Another thread, the same memory")
        stage.converse("me", "you", "I moved to York.", thread_id="later")
        stage.converse("me", "you", "What do you know about me?", thread_id="later")
