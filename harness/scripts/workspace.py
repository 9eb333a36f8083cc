"""A throwaway workspace, and where the programs that the scripts compare are."""

import os
import sysconfig
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]
JUDGE = REPOSITORY / os.environ.get("JUDGE_BINARY", "target/release/judge")
OJ = Path(sysconfig.get_path("scripts")) / "oj"
KATTIS_VALIDATOR = Path(sysconfig.get_path("platlib")) / "problemtools/support/default_validator"


class Workspace:
    def __init__(self, root: Path) -> None:
        self.root = root
        for folder in ("problems", "solutions"):
            (root / folder).mkdir(parents=True)

    def write(self, name: str, content: str | bytes) -> Path:
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def judge(self, *arguments: str) -> list[str | Path]:
        return [JUDGE, "-C", self.root, *arguments]
