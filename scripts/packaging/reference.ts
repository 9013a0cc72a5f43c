/** The API reference of the other languages. It is made with each package, so it is neither in git nor ever stale. */
import { MarkdownRenderer } from 'jsii-docgen';
import { CURRENT_SCHEMA_VERSION } from 'jsii-docgen/lib/docgen/schema';
import { ApiReference } from 'jsii-docgen/lib/docgen/view/api-reference';
import { LANGUAGE_SPECIFIC, SUPPORTED_ASSEMBLY_FEATURES } from 'jsii-docgen/lib/docgen/view/documentation';
import { TypeSystem } from 'jsii-reflect';
import { PROJECT_ROOT } from '../../test/support/tools';
import type { Language } from './readme';

/** Loads the CDK's types once. jsii-docgen's own command would load them several times for each language. */
export async function referenceWriter(): Promise<(language: Language) => string> {
  const options = { validate: false, supportedFeatures: SUPPORTED_ASSEMBLY_FEATURES };
  const assembly = await new TypeSystem().loadModule(PROJECT_ROOT, options);
  return (language) => {
    const apiReference = new ApiReference(LANGUAGE_SPECIFIC[language].transpile, assembly).toJson();
    const metadata = { packageName: assembly.name, packageVersion: assembly.version };
    return MarkdownRenderer.fromSchema(
      { version: CURRENT_SCHEMA_VERSION, language, metadata, apiReference },
      {},
    ).render();
  };
}
