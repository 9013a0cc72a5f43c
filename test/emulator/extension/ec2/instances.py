"""An instance has the architecture of its image."""

from ministack.services import ec2

from extension.images import find_image

_launch = ec2._launch_instances_internal


def _launch_from_image(*arguments, **named):
    instances = _launch(*arguments, **named)
    for instance in instances:
        instance["Architecture"] = (find_image(instance["ImageId"]) or instance)["Architecture"]
    return instances


ec2._launch_instances_internal = _launch_from_image
