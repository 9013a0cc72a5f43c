import { refusal } from '../framework/errors';
import type { Session } from '../framework/session';
import { type Assessment, describeAssessment, isBlocked } from './assess';

/** Shows the checks and the steps, and asks. False means a dry run. */
export async function approve(session: Session, assessment: Assessment, question: string): Promise<boolean> {
  await refuseIfBlocked(session, assessment);
  if (session.options.dryRun) await printAssessment(session, assessment);
  else session.progress(`${describeAssessment(assessment)}\n`);
  return session.confirm(question);
}

async function refuseIfBlocked(session: Session, assessment: Assessment): Promise<void> {
  if (!isBlocked(assessment)) return;
  await printAssessment(session, assessment);
  const reasons = assessment.checks
    .filter(({ result }) => result === 'blocked')
    .map(({ check, messages }) => `\n  ${check}: ${messages[0]}`);
  throw refusal(`the checks did not pass, and nothing was changed${reasons.join('')}`);
}

function printAssessment(session: Session, assessment: Assessment): Promise<void> {
  return session.print({ checks: assessment.checks, steps: assessment.steps }, () => describeAssessment(assessment));
}
