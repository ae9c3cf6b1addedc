"""The `wordlab` command. Each command imports what it needs only when it runs."""

import json
import sys
from collections.abc import Sequence

from ..errors import OptionError, WordlabError
from .parser import parse
from .streams import safe_streams


def main(arguments: Sequence[str] | None = None) -> int:
    with safe_streams() as out:
        status = _status(sys.argv[1:] if arguments is None else arguments)
        if out.failure and not isinstance(out.failure, BrokenPipeError):  # `| head` has had all that it wanted
            return _fail(f"Cannot write the result: {out.failure.strerror}. Send it elsewhere, or free some space.")
        return status


def _status(arguments: Sequence[str]) -> int:
    try:
        return _run(arguments)
    except SystemExit as exit:  # argparse, after --help or a mistake
        return int(exit.code or 0)
    except OptionError as error:
        return _fail(f"{error} The flag is --{error.option.replace('_', '-')}.")
    except WordlabError as error:
        return _fail(str(error))
    except MemoryError:
        return _fail("Out of memory. Lower the vocabulary cap or the window, or use a part of the text.")
    except BrokenPipeError:  # an export to a pipe
        return 0
    except OSError as error:
        return _fail(
            f"Cannot use {error.filename or 'a file or folder'}: {error.strerror or error}. Check the working "
            "folder, WORDLAB_HOME and the free space."
        )
    except KeyboardInterrupt:
        return 130


def _run(arguments: Sequence[str]) -> int:
    args = parse(arguments)
    if args.command == "app":
        from .serve import serve

        return serve(args)
    if args.command == "doctor":  # which must work even where the other commands cannot be imported
        from .doctor import doctor

        return doctor(args.json)
    from .commands import COMMANDS

    result = COMMANDS[args.command](args)
    if getattr(args, "json", False):
        print(json.dumps(result.data, allow_nan=False))
    elif result.text:
        print(result.text)
    return _fail(result.problem) if result.problem else 0


def _fail(message: str) -> int:
    print(f"wordlab: {message}", file=sys.stderr)
    return 2
