"""The ``kube-stacks`` command. It is a package of its own, as importing ``cdk_kube_stacks`` starts jsii and the CDK."""

import os
import sys

# The exit code for a program that is missing.
_SETUP_ERROR = 5


def main() -> int:
    # jsii reads the same variable.
    node = os.environ.get("JSII_NODE", "node")
    command = [node, os.path.join(os.path.dirname(__file__), "kube-stacks.js"), *sys.argv[1:]]
    os.environ["KUBE_STACKS_PYTHON"] = sys.executable
    try:
        if os.name == "nt":
            return _run_as_child(command)
        # Node takes over this process, and with it the streams, the signals and the exit code.
        os.execvp(node, command)
    except OSError as error:
        remedy = "install Node.js and put it on the PATH, or name it in JSII_NODE"
        print(f"error: cannot run '{node}' ({error.strerror}); {remedy}", file=sys.stderr)
        return _SETUP_ERROR


def _run_as_child(command: list[str]) -> int:
    """Windows cannot replace a process. Ctrl-C reaches both, and is Node's to answer."""
    import signal
    import subprocess

    signal.signal(signal.SIGINT, lambda *_: None)
    return subprocess.call(command)
