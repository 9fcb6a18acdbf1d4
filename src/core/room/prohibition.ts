import { clipMiddle } from "../../protocol/text.ts";
import type { Deed } from "../../protocol/tool.ts";
import { familyOf, holdsWork, isBusy, jobsOf, ownWordsOf, runningCall, topExecutors } from "../../state/queries.ts";
import type { Call, Executor, Remark, RoomState } from "../../state/room-state.ts";
import { hasReasonToWork } from "../turn/inbox.ts";
import type { Order } from "./orders.ts";

/** People type before a long text or after it. */
const READ_CHARACTERS = 4000;
const DONE_LAST: Deed[] = ["push", "commit", "merge", "publish", "deploy"];

const WORDS_FOR: Record<Deed, RegExp> = {
  push: /push|upload|推|上传|上傳|远[端程]|遠[端程]/i,
  commit: /commit|提交/i,
  merge: /merg|rebas|合并|合併|合入|合到/i,
  delete: /delet|remov|\brm\b|\bdrop|wipe|erase|clean|删|刪|清[理空掉除]/i,
  publish: /publish|releas|\bship|发[布版包]|發[布佈版]/i,
  deploy: /deploy|releas|\bship|roll ?out|\bprod|部署|上[线線]|发[布版]|發[布佈版]|生产|生產|[线線]上/i,
  install: /install|upgrad|dependenc|\bdeps\b|装|裝|升[级級]|依[赖賴]/i,
  migrate: /migrat|迁移|遷移/i,
  restart: /restart|reboot|\bkill|重[启啟]|杀|殺/i,
};

/** From a "don't" to the end of its clause. Chinese may put the object first: "push 先别做". */
const RULED_OUT =
  /\b(?:don['’]?t|do not|not|never|no|without|avoid|skip|hold off|leave)\b[^,.;!?\n]{0,80}|[^，。；！？,;\n]{0,20}(?:别|別|不|勿|禁止|甭)[^，。；！？,;\n]{0,40}/gi;

/** "Don't interrupt the install" names the deed in order to protect it. */
const PROTECTS =
  /^(?:don['’]?t|do not|not|never|no|without|avoid) (?:\w+ )?(?:stop|interrupt|cancel|abort|kill|forget)|^leave .*\b(?:running|going)\b|(?:别|別|不要|不能|不用|勿|甭)(?:把.{0,12})?(?:停|中[断斷止]|打[断斷]|[终終]止|取消|杀|殺|忘)/i;

/** Whether a prohibition names something that the running command does, so that waiting for it would break it. */
export function forbidsDeed(remark: Remark, deeds: Deed[] = []): boolean {
  if (deeds.length === 0) return false;
  const text = clipMiddle(ownWordsOf(remark), READ_CHARACTERS);
  const clauses = text.match(RULED_OUT) ?? [text];
  return deeds.some((deed) =>
    clauses.some((clause) => WORDS_FOR[deed].test(clause) && (deed === "restart" || !PROTECTS.test(clause))),
  );
}

/** A job lives on unless it is heading for the forbidden thing. A server did its deleting and installing as it began. */
export function forbidsJob(remark: Remark, { isJob, traits }: Call): boolean {
  return (
    isJob &&
    forbidsDeed(
      remark,
      traits?.deeds?.filter((deed) => DONE_LAST.includes(deed)),
    )
  );
}

/** A prohibition reaches all who might break it. Where one is breaking it at this moment, it is a redirect. */
export function prohibitionsFor(
  state: RoomState,
  remark: Remark,
  first: Executor,
  othersToo: boolean,
  mayOpen: boolean,
): Order[] {
  // Those that were stopped together are likely to go on together.
  const mightWork = (other: Executor): boolean =>
    isBusy(other) ||
    jobsOf(state, other).some((job) => forbidsJob(remark, job)) ||
    (other.latch ? other.latch.openFrom === first.latch?.openFrom && holdsWork(other) : hasReasonToWork(other));
  return [first, ...(othersToo ? topExecutors(state).filter(mightWork) : [])]
    .flatMap((addressee) => familyOf(state, addressee))
    .map((executor) => {
      const call = runningCall(state, executor);
      if (call?.startedAt !== undefined && forbidsDeed(remark, call.traits?.deeds))
        return { executor, timing: "now", cancels: call.id, unguarded: true, forbidding: true, opensLatch: mayOpen };
      // Ruling something out is no order to go on.
      return { executor, timing: "boundary", forbidding: true, opensLatch: !holdsWork(executor) };
    });
}
