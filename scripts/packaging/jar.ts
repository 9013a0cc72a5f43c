/** Builds the Java project that jsii-pacmak generated into a Maven repository. */
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { markDownToJavaDoc } from 'jsii-rosetta';
import { runOrThrow } from '../../test/support/run';
import { edit } from './edit';
import { standaloneReadme } from './readme';

export async function buildJar({ source, outdir }: { source: string; outdir: string }): Promise<void> {
  const javadoc = markDownToJavaDoc(standaloneReadme('java')).replaceAll('*/', '*{@literal /}').replace(/^/gm, ' * ');
  const packageInfo = join(source, 'src/main/java/io/cdkkubestacks/package-info.java');
  edit(packageInfo, /^\/\*\*\n.*\n \*\//s, () => `/**\n${javadoc}\n */`);
  // Compiled against the oldest CDK that it supports, so that it never raises an app's.
  edit(join(source, 'pom.xml'), /(aws-cdk-lib<\/artifactId>\s*<version>)\[(.*),.*\)/, (_, tag, floor) => tag + floor);

  // With a range left in the POM, every build of an app would fetch the POM of each version in it.
  await maven(source, ['versions:resolve-ranges']);
  const repository = `-DaltDeploymentRepository=local::default::${pathToFileURL(outdir)}`;
  await maven(source, ['deploy', repository, '-Dmaven.install.skip=true']);
}

async function maven(cwd: string, args: string[]): Promise<void> {
  // The JVM is short-lived, so its optimizing compiler only costs time.
  const env = { MAVEN_OPTS: `${process.env.MAVEN_OPTS ?? ''} -XX:TieredStopAtLevel=1` };
  await runOrThrow('mvn', ['--quiet', '--batch-mode', ...args], { cwd, env }).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'ENOENT') throw error;
    throw new Error("The jar needs a JDK and Maven. Install them, or leave it out: '--targets js python'.");
  });
}
