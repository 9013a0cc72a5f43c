import type { FileText } from './file-text';
import { Report } from './report';
import { clusterConfig, type ClusterConfig } from './schema/cluster';
import { parseClusterFile } from './tree';

/** Decodes a file, or throws if a value is invalid. Unsupported fields stay in the report, for the mapping to add to. */
export function readClusterConfig(
  { path, text }: FileText,
  waive: string[] = [],
): { config: ClusterConfig; report: Report } {
  const { root } = parseClusterFile(path, text);
  const report = new Report(path);
  report.waive(waive);
  const config = clusterConfig.decode(root, { line: root.line, field: '' }, report);
  if (report.invalid) report.throwIfFailed();
  return { config: config!, report };
}
