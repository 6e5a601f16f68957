import { Octokit } from '@octokit/core';
import { paginateRest } from '@octokit/plugin-paginate-rest';
import { retry } from '@octokit/plugin-retry';
import { throttling } from '@octokit/plugin-throttling';

const TIMEOUT_MS = 30_000;
const RETRIES = 2;
/** The hourly limit may be far from its reset, and a job should not idle that long for a comment. */
const LONGEST_WAIT_SECONDS = 180;

/** What the client throws. */
export interface GitHubError extends Error {
  status?: number;
  response?: { headers: Record<string, string | undefined> };
}

export function isRateLimit({ status, message, response }: GitHubError): boolean {
  const saysSo = /\brate limit/i.test(message) || response?.headers['x-ratelimit-remaining'] === '0';
  return status === 429 || (status === 403 && (saysSo || response?.headers['retry-after'] !== undefined));
}

/** The token may not do this, however often it asks. */
export const isForbidden = (error: GitHubError): boolean => error.status === 403 && !isRateLimit(error);

/** GitHub tells of a secondary limit by `retry-after` too, but the throttling plugin goes by the message alone. */
function nameSecondaryLimits(octokit: Octokit): void {
  octokit.hook.error('request', (error: Error) => {
    const { response, message } = error as GitHubError;
    if (isRateLimit(error) && response?.headers['retry-after']) error.message = `secondary rate limit: ${message}`;
    throw error;
  });
}

const Client = Octokit.plugin(nameSecondaryLimits, retry, throttling, paginateRest);

export type GitHub = InstanceType<typeof Client>;

export function connect(baseUrl: string, token: string): GitHub {
  const isWorthWaiting = (seconds: number, _request: unknown, _client: unknown, retries: number) =>
    seconds <= LONGEST_WAIT_SECONDS && retries < RETRIES;
  const timedFetch: typeof fetch = (url, init) => fetch(url, { ...init, signal: AbortSignal.timeout(TIMEOUT_MS) });
  return new Client({
    baseUrl,
    auth: token,
    userAgent: 'asmgold',
    request: { fetch: timedFetch },
    // A rate limit is the other plugin's, which waits as long as GitHub asks.
    retry: { retries: RETRIES, doNotRetry: [400, 401, 403, 404, 410, 422, 429, 451] },
    throttle: { onRateLimit: isWorthWaiting, onSecondaryRateLimit: isWorthWaiting },
  });
}
