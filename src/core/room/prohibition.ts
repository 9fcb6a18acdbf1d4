import type { Deed } from "../../protocol/tool.ts";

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

/** Whether a prohibition names something that the running command does, so that waiting for it would break it. */
export function forbidsDeed(text: string, deeds: Deed[] = []): boolean {
  if (deeds.length === 0) return false;
  const clauses = text.match(RULED_OUT) ?? [text];
  return deeds.some((deed) => clauses.some((clause) => WORDS_FOR[deed].test(clause)));
}
