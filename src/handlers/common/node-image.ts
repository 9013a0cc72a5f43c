import { DescribeImagesCommand, EC2Client } from '@aws-sdk/client-ec2';
import type { NodeImageRequest } from '../../contract/requests';
import { attempt, CLIENT_CONFIG, region } from './aws';
import type { Provider, ResourceEvent } from './custom-resource';
import { readParameter } from './parameters';
import { readStack } from './stacks';

const ec2 = new EC2Client(CLIENT_CONFIG);

/** The image is the physical id, so every event carries the last answer and a rollback returns to it. */
export const nodeImage: Provider<NodeImageRequest> = {
  async resolve(event) {
    const imageId = await chooseImage(event);
    return { physicalId: imageId, data: { ImageId: imageId } };
  },
};

async function chooseImage(event: ResourceEvent<NodeImageRequest>): Promise<string> {
  const { ResourceProperties: request, OldResourceProperties: previous } = event;
  const current = event.PhysicalResourceId?.startsWith('ami-') ? event.PhysicalResourceId : undefined;
  const sameSeries = previous?.Parameter === request.Parameter;
  if (current && (await readStack(event.StackId)).rollingBack) return current;
  if (current && sameSeries && !request.Published && previous?.Revision === request.Revision) return current;

  const published = request.Published ?? (await readParameter(request.Parameter));
  if (!published?.startsWith('ami-')) {
    throw new Error(
      `the SSM parameter ${request.Parameter} names no image in ${region()}; choose a family and version that exist there, or pin an image`,
    );
  }
  return current && sameSeries && current !== published && (await isOlder(published, current)) ? current : published;
}

/** AWS moves a pointer backwards when it withdraws an image. One that is gone cannot start nodes, so it is not kept. */
async function isOlder(candidate: string, current: string): Promise<boolean> {
  const command = new DescribeImagesCommand({
    Filters: [{ Name: 'image-id', Values: [candidate, current] }],
    IncludeDeprecated: true,
  });
  const { Images = [] } = await attempt(`read the images ${candidate} and ${current}`, ec2.send(command));
  const [created, currentCreated] = [candidate, current].map(
    (id) => Images.find((image) => image.ImageId === id)?.CreationDate,
  );
  return created !== undefined && currentCreated !== undefined && created < currentCreated;
}
