"""The `wordlab` command. Each command imports what it needs only when it runs."""

import json
import os
import sys
from collections.abc import Sequence

from ..errors import WordlabError
from .parser import parse


def main(arguments: Sequence[str] | None = None) -> int:
    args = parse(sys.argv[1:] if arguments is None else arguments)
    try:
        if args.command == "app":
            from .serve import serve

            return serve(args)
        from . import commands

        result = commands.COMMANDS[args.command](args)
        if getattr(args, "json", False):
            print(json.dumps(result.data, allow_nan=False), flush=True)
        elif result.text:
            print(result.text.encode(sys.stdout.encoding, "replace").decode(sys.stdout.encoding), flush=True)
        if result.problem:
            raise WordlabError(result.problem)
    except WordlabError as error:
        print(f"wordlab: {error}", file=sys.stderr)
        return 2
    except MemoryError:
        print(
            "wordlab: Out of memory. Lower the vocabulary cap or the window, or use a part of the text.",
            file=sys.stderr,
        )
        return 2
    except BrokenPipeError:  # such as `| head`; without this, Python complains again as it exits
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        return 130
    return 0
