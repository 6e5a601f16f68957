// Keeps one comment on a pull request up to date.
import { type GitHub, type GitHubError, isForbidden } from './github.js';

export interface PullRequest {
  owner: string;
  repo: string;
  issue_number: number;
}

interface User {
  login: string;
  type: string;
}

/** Our comment was found, and still says what an earlier run found. */
export class StaleCommentError extends Error {}

/** A workflow's or an app's token belongs to no user, so GitHub refuses to name one; its comments are a bot's. */
async function authorTest(github: GitHub): Promise<(user: User) => boolean> {
  try {
    const { data } = await github.request('GET /user');
    return (user) => user.login === data.login;
  } catch (error) {
    if (isForbidden(error as GitHubError)) return (user) => user.type === 'Bot';
    throw error;
  }
}

async function findComment(github: GitHub, pull: PullRequest, marker: string) {
  const isOurs = await authorTest(github);
  const route = 'GET /repos/{owner}/{repo}/issues/{issue_number}/comments';
  for await (const { data } of github.paginate.iterator(route, { ...pull, per_page: 100 })) {
    const found = data.find(({ body, user }) => body?.startsWith(marker) && user && isOurs(user));
    if (found) return found;
  }
  return undefined;
}

/** Rewrites our comment that starts with `marker`. If there is none, starts one when `create` is set. */
export async function keepComment(github: GitHub, pull: PullRequest, marker: string, text: string, create: boolean) {
  const body = marker + text;
  // A post that failed may have been made all the same, so it is repeated only after another look.
  const post = () =>
    github.request('POST /repos/{owner}/{repo}/issues/{issue_number}/comments', {
      ...pull,
      body,
      request: { retries: 0 },
    });
  const comment = await findComment(github, pull, marker);
  if (!comment && create) {
    await post().catch(async (error: GitHubError) => {
      if ((error.status ?? 0) < 500) throw error;
      if (!(await findComment(github, pull, marker))) await post();
    });
  } else if (comment && comment.body !== body) {
    const { owner, repo } = pull;
    await github
      .request('PATCH /repos/{owner}/{repo}/issues/comments/{comment_id}', {
        owner,
        repo,
        comment_id: comment.id,
        body,
      })
      .catch((error: GitHubError) => {
        throw isForbidden(error) ? error : new StaleCommentError(describe(error));
      });
  }
}

export const describe = ({ status, message, response }: GitHubError): string =>
  response ? `GitHub answered ${status} (${message})` : message;
