"""Launch templates that keep all their data, in numbered versions."""

import base64
import secrets

from ministack.core.responses import AccountRegionScopedDict

from kit.api import AwsError, now, operation
from kit.gateway import control
from kit.resources import Provider, api_input, resource

USER_DATA_LIMIT = 16_384

_templates = AccountRegionScopedDict()
_settings = AccountRegionScopedDict()


def _require(identifier, name):
    for template in _templates.values():
        if identifier == template["LaunchTemplateId"] or name == template["LaunchTemplateName"]:
            return template
    raise AwsError("InvalidLaunchTemplateId.NotFound", f"The launch template {identifier or name} does not exist")


def _named_in(request):
    return _require(request.get("LaunchTemplateId"), request.get("LaunchTemplateName"))


def find_version(identifier, name, version):
    template = _require(identifier, name)
    aliases = {"$Latest": template["LatestVersionNumber"], "$Default": template["DefaultVersionNumber"]}
    number = int(aliases.get(version or "$Default", version))
    if not 1 <= number <= template["LatestVersionNumber"]:
        raise AwsError("InvalidLaunchTemplateId.VersionNotFound", f"The launch template has no version {version}")
    return template["versions"][number - 1]


def _add_version(template, request):
    if len(base64.b64decode(request["LaunchTemplateData"].get("UserData", ""), validate=True)) > USER_DATA_LIMIT:
        raise AwsError("InvalidUserData.Malformed", f"User data is limited to {USER_DATA_LIMIT} bytes")
    template["LatestVersionNumber"] = number = len(template["versions"]) + 1
    names = {key: template[key] for key in ("LaunchTemplateId", "LaunchTemplateName")}
    template["versions"].append({**request, **names, "VersionNumber": number, "DefaultVersion": number == 1})
    template["versions"][-1]["CreateTime"] = now()
    return template["versions"][-1]


def _tags(request):
    return [tag for specification in request.get("TagSpecifications", []) for tag in specification.get("Tags", [])]


@operation("ec2", "CreateLaunchTemplate")
def create_launch_template(request):
    name = request["LaunchTemplateName"]
    if any(template["LaunchTemplateName"] == name for template in _templates.values()):
        raise AwsError("InvalidLaunchTemplateName.AlreadyExistsException", "Launch template name already in use.")
    template = {
        "LaunchTemplateId": f"lt-0{secrets.token_hex(8)}",
        "LaunchTemplateName": name,
        "DefaultVersionNumber": 1,
        "CreateTime": now(),
        "Tags": _tags(request),
        "versions": [],
    }
    _add_version(template, request)
    _templates[template["LaunchTemplateId"]] = template
    return {"LaunchTemplate": template}


@operation("ec2", "CreateLaunchTemplateVersion")
def create_launch_template_version(request):
    template, source = _named_in(request), request.get("SourceVersion")
    inherited = find_version(template["LaunchTemplateId"], None, source)["LaunchTemplateData"] if source else {}
    data = {**inherited, **request["LaunchTemplateData"]}
    return {"LaunchTemplateVersion": _add_version(template, {**request, "LaunchTemplateData": data})}


def _passes(template, wanted):
    name, tags = wanted["Name"], {tag["Key"]: tag.get("Value", "") for tag in template["Tags"]}
    if name == "tag-key":
        return any(key in tags for key in wanted["Values"])
    if name.startswith("tag:"):
        return tags.get(name.removeprefix("tag:")) in wanted["Values"]
    raise AwsError("InvalidParameterValue", f"The emulator does not implement the filter '{name}'")


@operation("ec2", "DescribeLaunchTemplates")
def describe_launch_templates(request):
    found = [_require(identifier, None) for identifier in request.get("LaunchTemplateIds", [])]
    found += [_require(None, name) for name in request.get("LaunchTemplateNames", [])]
    filters = request.get("Filters", [])
    return {"LaunchTemplates": [t for t in found or _templates.values() if all(_passes(t, each) for each in filters)]}


@operation("ec2", "DescribeLaunchTemplateVersions")
def describe_launch_template_versions(request):
    template = _named_in(request)
    found = [find_version(template["LaunchTemplateId"], None, version) for version in request.get("Versions", [])]
    return {"LaunchTemplateVersions": found or template["versions"][::-1]}


@operation("ec2", "DeleteLaunchTemplate")
def delete_launch_template(request):
    return {"LaunchTemplate": _templates.pop(_named_in(request)["LaunchTemplateId"])}


@control
def set_launch_template_rollback(adds_version):
    """Without a version of its own, a rollback leaves the failed one as the latest: coverage-roadmap#1912."""
    _settings["rollback adds a version"] = adds_version


@resource("AWS::EC2::LaunchTemplate")
class LaunchTemplate(Provider):
    name_property = "LaunchTemplateName"
    replaced_by = ("LaunchTemplateName",)

    def with_stack_tags(self, step, tags):
        """No source says that they leave a template alone, so a change to them is a change to it."""
        return {**step.properties, "StackTags": tags}

    def _input(self, step):
        return api_input("ec2", "CreateLaunchTemplate", step.properties, without=("StackTags",))

    def read(self, step):
        """Read again in every update, so a version that was made elsewhere counts too."""
        template = _require(step.physical_id, None)
        return {key: str(template[key]) for key in ("LaunchTemplateId", "LatestVersionNumber", "DefaultVersionNumber")}

    def create(self, step):
        request = {"LaunchTemplateName": step.generated_name(), **self._input(step)}
        step.physical_id = create_launch_template(request)["LaunchTemplate"]["LaunchTemplateId"]
        return step.physical_id, self.read(step)

    def update(self, step):
        """Any change makes a new version, one to the template's own tags included. No version is ever removed."""
        template, request = _require(step.physical_id, None), self._input(step)
        if not step.stack.rolling_back or _settings.get("rollback adds a version", True):
            _add_version(template, request)
        template["Tags"] = _tags(request)
        return self.read(step)

    def delete(self, step):
        _templates.pop(step.physical_id, None)
