"""The operations that change stacks."""

import re

from kit.api import AwsError, operation

from . import operations
from .state import STACK_TYPE, Stack, find_stack, invalid, require_stack
from .templates import definition_of

UPDATABLE = ("CREATE_COMPLETE", "UPDATE_COMPLETE", "UPDATE_ROLLBACK_COMPLETE", "IMPORT_COMPLETE")
LEFT_FAILED = ("CREATE_FAILED", "UPDATE_FAILED")


def new_stack(name):
    if not re.fullmatch("[a-zA-Z][-a-zA-Z0-9]{0,127}", name):
        raise invalid(f"Value '{name}' at 'stackName' failed to satisfy constraint")
    if find_stack(name):
        raise AwsError("AlreadyExistsException", f"Stack [{name}] already exists")
    return Stack(name)


def check_updatable(stack, disable_rollback):
    if stack.status in LEFT_FAILED and not disable_rollback:
        raise invalid(
            f"This stack is currently in a non-terminal [{stack.status}] state. To update the stack from this state, "
            "please use the disable-rollback parameter with update-stack API. To rollback to the last known good "
            "state, use the rollback-stack API"
        )
    if stack.status not in UPDATABLE + LEFT_FAILED:
        raise invalid(f"Stack:{stack.id} is in {stack.status} state and can not be updated.")


def is_unchanged(stack, definition):
    """A dynamic reference with a new value does not count as a change. A nested stack always does."""
    has_children = any(resource.type == STACK_TYPE for resource in stack.resources.values())
    return definition == stack.definition and not has_children and stack.status not in LEFT_FAILED


def start_deploy(stack, definition, request):
    stack.disable_rollback = bool(request.get("DisableRollback")) or request.get("OnFailure") == "DO_NOTHING"
    stack.capabilities, stack.token = request.get("Capabilities", []), request.get("ClientRequestToken")
    stack.role_arn = request.get("RoleARN", stack.role_arn)
    operations.start(
        stack, "UPDATE_IN_PROGRESS" if stack.stable else "CREATE_IN_PROGRESS", operations.deploy, definition
    )
    return {"StackId": stack.id}


def _stack_in(request, *statuses):
    stack = require_stack(request["StackName"])
    if stack.status not in statuses:
        raise invalid(f"The operation cannot be called from the current stack status {stack.status}")
    stack.token = request.get("ClientRequestToken")
    return stack


@operation("cloudformation", "CreateStack")
def create_stack(request):
    definition = definition_of(request)
    stack = new_stack(request["StackName"])
    stack.protected = request.get("EnableTerminationProtection", False)
    return start_deploy(stack, definition, request)


@operation("cloudformation", "UpdateStack")
def update_stack(request):
    stack = require_stack(request["StackName"])
    check_updatable(stack, request.get("DisableRollback"))
    definition = definition_of(request, stack.definition)
    if is_unchanged(stack, definition):
        raise invalid("No updates are to be performed.")
    return start_deploy(stack, definition, request)


@operation("cloudformation", "DeleteStack")
def delete_stack(request):
    stack = find_stack(request["StackName"])
    if not stack or stack.status in ("DELETE_IN_PROGRESS", "DELETE_COMPLETE"):
        return
    if stack.protected:
        raise invalid(f"Stack [{stack.name}] cannot be deleted while TerminationProtection is enabled")
    if stack.status.endswith("_IN_PROGRESS") and stack.status != "REVIEW_IN_PROGRESS":
        raise invalid(f"Stack [{stack.name}] cannot be deleted while in status {stack.status}")
    failed = {key for key, resource in stack.resources.items() if resource.status == "DELETE_FAILED"}
    if set(request.get("RetainResources", [])) - (failed if stack.status == "DELETE_FAILED" else set()):
        raise invalid("Only resources that a deletion of the stack has failed on can be retained")
    stack.token = request.get("ClientRequestToken")
    operations.start(stack, "DELETE_IN_PROGRESS", operations.destroy, stack.status, request.get("RetainResources", []))


@operation("cloudformation", "RollbackStack")
def rollback_stack(request):
    stack = _stack_in(request, *LEFT_FAILED)
    stack.disable_rollback = False
    operations.start(
        stack, "UPDATE_ROLLBACK_IN_PROGRESS" if stack.stable else "ROLLBACK_IN_PROGRESS", operations.roll_back
    )
    return {"StackId": stack.id}


@operation("cloudformation", "ContinueUpdateRollback")
def continue_update_rollback(request):
    stack = _stack_in(request, "UPDATE_ROLLBACK_FAILED")
    operations.start(stack, "UPDATE_ROLLBACK_IN_PROGRESS", operations.roll_back, request.get("ResourcesToSkip", []))


@operation("cloudformation", "CancelUpdateStack")
def cancel_update_stack(request):
    stack = _stack_in(request, "UPDATE_IN_PROGRESS")
    stack.cancelled, stack.disable_rollback = True, False


@operation("cloudformation", "UpdateTerminationProtection")
def update_termination_protection(request):
    stack = require_stack(request["StackName"])
    stack.protected = request["EnableTerminationProtection"]
    return {"StackId": stack.id}
