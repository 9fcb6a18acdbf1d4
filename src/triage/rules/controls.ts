import type { StopScope } from "../../protocol/verdict.ts";
import { wholeRemarkReader } from "./phrases.ts";

const FILLERS = `
  please|pls|plz|ok|okay|just|now|right now|immediately|hey|oh|ugh|yes|yeah|actually|sorry|i said|posy|thanks
  |请|你|先|快|给我|赶紧|赶快|马上|立刻|立即|现在|麻烦|好|好了|好的|行|行了|吧|啊|呀|哈|啦|哦|喂|哎|嗯|谢谢
  |por favor|ya|s'il te plaît|s'il vous plaît|bitte|sofort|per favore|subito|agora|пожалуйста|ください|下さい|제발|lütfen`;

const readStop = wholeRemarkReader({
  stop: `
    stop|stop it|stop working|stop work|stop everything|stop all|stop all work|stop it all|halt|abort|abort everything
    |abort all|abort mission|cancel|cancel everything|cancel all|cancel it all|kill everything|kill all|kill it all|enough
    |that's enough|cease|terminate|full stop|emergency stop|everyone stop|everybody stop|all stop|cut it out|knock it off
    |stpo|sotp|stahp|🛑|⛔|⏹
    |停|停下|停下来|停止|停手|住手|打住|停掉|停了吧|停工|中止|终止|取消|全停|都停|都停下|全都停|全都停下|全部停|全部停下|全部停止|全部停掉|全部取消
    |全停了|都停了|别跑了|不跑了|不要跑了|不用跑了|別跑了
    |别做了|别干了|别弄了|别搞了|不做了|不干了|不弄了|不搞了|不要做了|不用做了|够了|終止|別做了|別弄了|夠了
    |止まれ|止まって|止めて|止めろ|やめて|やめろ|ストップ|中止して|停止して|キャンセル
    |멈춰|멈춰요|멈추세요|멈춰줘|그만|그만해|중지|정지|중단|취소
    |para|pare|parar|detente|detén|alto|basta|cancela|cancelar|chega
    |arrête|arrete|arrêtez|arrête tout|annule|annuler|stopp|anhalten|aufhören|hör auf|abbrechen|abbruch
    |fermati|ferma|smettila|annulla|stoppen|hou op|zatrzymaj|przestań|przerwij|dur|durdur|iptal
    |стоп|стой|остановись|останови|хватит|прекрати|отмена|зупинись|dừng|dừng lại|berhenti|hentikan|หยุด|توقف|قف|रुको|बंद करो`,
  pause: `
    pause|pause it|pause that|pause everything|wait|wait up|hold|hold on|hold up|hold it|hang on|freeze|stand by
    |one sec|one second|one moment|one minute|one min|1 sec|just a sec|just a second|just a moment|just a minute|give me a sec
    |give me a second|give me a minute|give me a moment|gimme a sec|hold your horses|not so fast|✋|⏸
    |等|等一下|等下|等会|等会儿|等一会|等一会儿|等一等|等我一下|稍等|稍等一下|稍等下|稍等片刻|稍候|暂停|暂停一下|暂停下|停一下|停一停|停一会|停一会儿|且慢|慢着|暫停|暫停一下
    |待って|ちょっと待って|待て|一時停止|잠깐|잠깐만|잠시만|기다려|일시정지
    |espera|espere|un momento|pausa|peraí|um momento|attends|attendez|un instant|warte|warte mal|moment mal|einen moment
    |aspetta|un attimo|wacht|wacht even|czekaj|poczekaj|bekle|подожди|погоди|пауза|зачекай|chờ đã|tunggu|انتظر`,
  briefly: `
    a sec|a second|a moment|a minute|a min|a bit|for a sec|for a second|for a moment|for a minute|for a bit`,
  filler: `${FILLERS}|no|whoa|woah|hmm|um|uh|there|right there`,
});

/** How far a remark stops work, if it is nothing but stop or pause words. */
export function stopWordScope(words: string): StopScope | undefined {
  const meanings = readStop(words);
  if (meanings?.has("stop")) return meanings.has("briefly") ? "pause" : "session";
  return meanings?.has("pause") ? "pause" : undefined;
}

const readControl = wholeRemarkReader({
  continue: `
    continue|resume|go on|go ahead|go|carry on|keep going|keep at it|keep working|proceed|unpause|as you were|back to work
    |you can continue|you can go on|you can go ahead|you may continue|you can resume|continue working|resume work
    |pick up where you left off|continue where you left off|contine|contiune|▶
    |继续|接着|接着来|接着做|接着干|接着跑|接着弄|继续做|继续干|继续跑|继续弄|继续执行|继续工作|恢复|恢复执行|可以继续|可以继续了|往下做|繼續
    |続けて|続行|再開|계속|계속해|continúa|continua|continuar|sigue|continuez|reprends|weiter|mach weiter|weitermachen|prosegui
    |ga door|kontynuuj|devam|devam et|продолжай|продолжить|продовжуй|tiếp tục|lanjut|lanjutkan`,
  neverMind: `
    never mind|nvm|never mind that|forget it|forget that|forget i said that|forget what i said|scratch that|ignore that
    |disregard|disregard that|ignore my last message|ignore what i said|i take that back|false alarm
    |算了|当我没说|当我没说过|当我没问|没事|没事了|没什么|撤回|忽略上一条|刚才那句不算|當我沒說|沒事
    |なんでもない|気にしないで|아니야|됐어|olvídalo|no importa|laisse tomber|vergiss es|lascia stare|esquece|неважно|забудь`,
  filler: `${FILLERS}|alright|all good|fine|right|then|and|good|可以|可以了|那|那就`,
});

/** The control that a remark is, if it is nothing else. "Never mind, go on" is a continue. */
export function controlOf(words: string): "continue" | "never-mind" | undefined {
  const meanings = readControl(words);
  if (meanings?.has("continue")) return "continue";
  return meanings?.has("neverMind") ? "never-mind" : undefined;
}

const readProgress = wholeRemarkReader({
  progress: `
    status|progress|eta|any update|any updates|any progress|status update|progress update|what's the status|what is the status
    |what's the progress|what's the eta|what's your status|how's it going|how is it going|how's that going|how are things going
    |how's it coming|how's it coming along|how is it coming along|how's progress|how's the progress|how are we doing|how far along
    |how far along is it|how far along are you|how far along are we|how far are you|how far is it|how far have you got
    |how far have you gotten|how far has it got|how far has it gotten|where are we|where are we at|where are you|where are you at
    |where's it at|where is it at|what are you doing|what are you working on|what are you up to|what's it doing|what is it doing
    |what's running|what is running|what's happening|what is happening|what's going on|what is going on|what step are you on
    |are you done|is it done|is it finished|are you finished|has it finished|done yet|finished yet|almost done|nearly done
    |are you almost done|is it almost done|are you nearly done|is it nearly done|how much longer|how long left|how much is left
    |how much longer will it take|still running|still going|still working|is it still running|is it still going|are you still working
    |进度|进展|状态|进度如何|进度怎么样|进度怎样|进度咋样|进展如何|进展怎么样|什么进度|啥进度|什么进展|进度多少|到哪|到哪儿|到哪里|到哪一步|到哪步
    |怎么样了|咋样了|好了吗|好了没|好了没有|完了吗|完了没|完成了吗|结束了吗|快好了吗|快完了吗|还要多久|还有多久|还得多久|还需要多久|还剩多少|还差多少
    |在干嘛|在干什么|在干啥|在做什么|在忙什么|在跑什么|在跑啥|还在跑吗|還要多久|進度`,
  filler:
    "so|hey|ok|now|right now|currently|yet|so far|please|你|现在|目前|当前|跑|做|弄|搞|干|进行|执行|得|了|啦|呢|啊|呀|大概",
});

/** Whether a remark asks only how the work is going, which live state answers in full. */
export function asksProgress(words: string): boolean {
  return readProgress(words.replace(/[?¿]/g, " "))?.has("progress") ?? false;
}

const readThanks = wholeRemarkReader({
  thanks: `
    thanks|thank you|thx|ty|cheers|many thanks|appreciate it|much appreciated|good job|nice work|great work|great job|well done
    |谢谢|谢了|谢啦|多谢|感谢|辛苦|干得好|干得漂亮|謝謝`,
  filler:
    "ok|okay|great|nice|cool|perfect|awesome|a lot|so much|very much|好|好的|太好了|不错|很好|非常|你|了|啦|哈|啊|哦",
});

/** Whether a remark is nothing but thanks or praise. */
export function onlyThanks(words: string): boolean {
  return readThanks(words)?.has("thanks") ?? false;
}
