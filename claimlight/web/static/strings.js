// Interface wording in English and Chinese.

export const LANGUAGES = { en: "EN", zh: "中文" };

export const EXAMPLES = [
  { lang: "en", text: "Eating garlic cures COVID. Share this with everyone!" },
  { lang: "zh", text: "紧急通知：喝高度白酒可以杀死新冠病毒，赶快转发给家人！" },
  { lang: "en", text: "Vaccines do not cause autism." },
  { lang: "en", text: "What are the symptoms of long COVID?" },
];

const STRINGS = {
  en: {
    title: "Check a message",
    close: "Close the chat",
    newChat: "New chat",
    privacy: "Nothing you type is stored for good unless you share or report it.",
    welcomeTitle: "Check it before you share it",
    welcome:
      "Paste a forwarded message in English or Chinese. I’ll check it against fact-checks, " +
      "and judge its wording only when I find none. I also answer common COVID-19 questions.",
    conversation: "Conversation",
    language: "Interface language",
    examples: "Examples",
    tryExample: "Try an example",
    input: "Message to check, or a question",
    placeholder: "Paste a message or ask…",
    send: "Send",
    typing: "Checking…",
    probing: "Trying other wordings…",
    stillWorking: "Still working…",
    seconds: " s",
    showAll: "Show all",
    showLess: "Show less",
    unanswered: "Not answered",
    retry: "Retry",
    offline: "Can’t reach the server. Your message is kept: check your connection and try again.",
    notAllowed: "This site may not be allowed to use the chat. Your message is kept.",
    allowOrigin: `The server’s CLAIMLIGHT_ALLOWED_ORIGINS must list ${location.origin}`,
    down: "The checker is unavailable right now. Your message is kept: try again in a moment.",
    silent: "No answer came back. Your message is kept: please try again.",
    tooFast: "Too many messages at once. Wait a moment, then try again.",
    tooLong: "This message is too long. Shorten it, or send it in parts.",
    rejected: "This message couldn’t be read.",
    expired: "That button has expired. Send the message again for a fresh check.",
    message: "Your message",
    legend: "Suspect wording:",
    slight: "slight",
    moderate: "moderate",
    strong: "strong",
    signs: "Warning signs",
    score: "Wording score",
    scoreLow: "reads like reliable posts",
    scoreHigh: "reads like rumours",
    claims: (count) => `${count} claims in this message`,
    folded: (count) => `${count} claims with no fact-check`,
    byFactCheck: "Based on a fact-check",
    byWording: "Based on wording only",
    stances: {
      agrees: "Repeats this claim",
      disagrees: "Contradicts this claim",
      unclear: "Mentions this claim",
      related: "Related, but not the same claim",
    },
    rated: "That claim’s rating:",
    ratings: { true: "True", false: "False", mixed: "Mixed", unproven: "Unproven", unrated: "Unrated" },
    originalRating: "Originally: ",
    notYours: "This rates the quoted claim, not your message.",
    source: "Source: ",
    emergency: "This could be an emergency",
    removed: " removed: ",
    added: " added: ",
    editEnd: " end of change ",
    before: " before: ",
    after: ", after: ",
    verdict: "Verdict",
    scoreScale: "A wording score of 0 reads like reliable posts, and 100 like rumours.",
    shared: "Ready to share",
    copyCorrection: "Copy message",
    copyLink: "Copy link",
    copied: "Copied",
    selected: "Couldn’t copy. The text is selected, so you can copy it yourself.",
  },
  zh: {
    title: "消息核查",
    close: "关闭对话",
    newChat: "新对话",
    privacy: "除非你分享或反馈，你输入的内容不会被长期保存。",
    welcomeTitle: "转发之前，先查一查",
    welcome:
      "把收到的中文或英文消息粘贴到这里。我会对照事实核查来查证，找不到时才根据措辞判断。" +
      "我也能回答常见的新冠问题。",
    conversation: "对话",
    language: "界面语言",
    examples: "示例",
    tryExample: "试试这些示例",
    input: "要检查的消息或问题",
    placeholder: "粘贴消息或提问…",
    send: "发送",
    typing: "正在检查…",
    probing: "正在尝试其他说法…",
    stillWorking: "仍在处理…",
    seconds: " 秒",
    showAll: "展开全文",
    showLess: "收起",
    unanswered: "未获回复",
    retry: "重试",
    offline: "无法连接服务器。消息已保留，请检查网络后重试。",
    notAllowed: "本网站可能未获准使用这项聊天服务。消息已保留。",
    allowOrigin: `服务器的 CLAIMLIGHT_ALLOWED_ORIGINS 须包含 ${location.origin}`,
    down: "检查服务暂时不可用。消息已保留，请稍后重试。",
    silent: "没有收到回复。消息已保留，请重试。",
    tooFast: "发送太频繁了，请稍后重试。",
    tooLong: "这条消息太长了，请删减或分段发送。",
    rejected: "无法读取这条消息。",
    expired: "这个按钮已过期，请重新发送消息再查一次。",
    message: "你的消息",
    legend: "措辞可疑程度：",
    slight: "轻微",
    moderate: "中等",
    strong: "强烈",
    signs: "可疑之处",
    score: "措辞评分",
    scoreLow: "像可靠消息",
    scoreHigh: "像谣言",
    claims: (count) => `这条消息中的 ${count} 个说法`,
    folded: (count) => `${count} 个没有找到事实核查的说法`,
    byFactCheck: "依据事实核查",
    byWording: "仅依据措辞",
    stances: {
      agrees: "与这条被核查的说法一致",
      disagrees: "与这条被核查的说法相反",
      unclear: "提到了这条被核查的说法",
      related: "相关，但不是同一个说法",
    },
    rated: "该说法的核查结论：",
    ratings: { true: "属实", false: "不实", mixed: "有误导或部分不实", unproven: "尚无定论", unrated: "未评级" },
    originalRating: "原始评级：",
    notYours: "这个结论针对引号中的说法，而不是你的消息。",
    source: "来源：",
    emergency: "这可能是紧急情况",
    removed: "删去：",
    added: "加入：",
    editEnd: "改动结束",
    before: "改写前：",
    after: "，改写后：",
    verdict: "结论",
    scoreScale: "措辞评分 0 表示像可靠消息，100 表示像谣言。",
    shared: "可以分享了",
    copyCorrection: "复制消息",
    copyLink: "复制链接",
    copied: "已复制",
    selected: "无法自动复制。文字已选中，请手动复制。",
  },
  "zh-Hant": {
    title: "訊息核查",
    close: "關閉對話",
    newChat: "新對話",
    privacy: "除非你分享或回報，你輸入的內容不會被長期儲存。",
    welcomeTitle: "轉發之前，先查一查",
    welcome:
      "把收到的中文或英文訊息貼到這裡。我會對照事實核查來查證，找不到時才根據措辭判斷。" +
      "我也能回答常見的新冠問題。",
    conversation: "對話",
    language: "介面語言",
    examples: "示例",
    tryExample: "試試這些示例",
    input: "要檢查的訊息或問題",
    placeholder: "貼上訊息或提問…",
    send: "傳送",
    typing: "正在檢查…",
    probing: "正在嘗試其他說法…",
    stillWorking: "仍在處理…",
    seconds: " 秒",
    showAll: "展開全文",
    showLess: "收起",
    unanswered: "未獲回覆",
    retry: "重試",
    offline: "無法連線伺服器。訊息已保留，請檢查網路後重試。",
    notAllowed: "本網站可能未獲准使用這項聊天服務。訊息已保留。",
    allowOrigin: `伺服器的 CLAIMLIGHT_ALLOWED_ORIGINS 須包含 ${location.origin}`,
    down: "檢查服務暫時不可用。訊息已保留，請稍後重試。",
    silent: "沒有收到回覆。訊息已保留，請重試。",
    tooFast: "傳送太頻繁了，請稍後重試。",
    tooLong: "這條訊息太長了，請刪減或分段傳送。",
    rejected: "無法讀取這條訊息。",
    expired: "這個按鈕已過期，請重新發送訊息再查一次。",
    message: "你的訊息",
    legend: "措辭可疑程度：",
    slight: "輕微",
    moderate: "中等",
    strong: "強烈",
    signs: "可疑之處",
    score: "措辭評分",
    scoreLow: "像可靠訊息",
    scoreHigh: "像謠言",
    claims: (count) => `這條訊息中的 ${count} 個說法`,
    folded: (count) => `${count} 個沒有找到事實核查的說法`,
    byFactCheck: "依據事實核查",
    byWording: "僅依據措辭",
    stances: {
      agrees: "與這條被核查的說法一致",
      disagrees: "與這條被核查的說法相反",
      unclear: "提到了這條被核查的說法",
      related: "相關，但不是同一個說法",
    },
    rated: "該說法的核查結論：",
    ratings: { true: "屬實", false: "不實", mixed: "有誤導或部分不實", unproven: "尚無定論", unrated: "未評級" },
    originalRating: "原始評級：",
    notYours: "這個結論針對引號中的說法，而不是你的訊息。",
    source: "來源：",
    emergency: "這可能是緊急情況",
    removed: "刪去：",
    added: "加入：",
    editEnd: "改動結束",
    before: "改寫前：",
    after: "，改寫後：",
    verdict: "結論",
    scoreScale: "措辭評分 0 表示像可靠訊息，100 表示像謠言。",
    shared: "可以分享了",
    copyCorrection: "複製訊息",
    copyLink: "複製連結",
    copied: "已複製",
    selected: "無法自動複製。文字已選中，請手動複製。",
  },
};

/** The interface language nearest to a tag such as "zh-TW". */
export function nearestLanguage(tag) {
  if (/^zh-(hant|tw|hk|mo)/i.test(tag ?? "")) return "zh-Hant";
  return /^zh\b/i.test(tag ?? "") ? "zh" : "en";
}

export function guessLanguage(text) {
  return /\p{Script=Han}/u.test(text) ? "zh" : "en";
}

export function stringsFor(language) {
  return STRINGS[nearestLanguage(language)];
}

/** Words nodes in the interface language, and rewords them when it changes. */
export class Labels {
  #keys = new Map();
  #chinese;

  /** Starts in the first of the wished languages that it knows, else in the browser's. */
  constructor(...wishes) {
    const tags = [...wishes, navigator.language].map((tag) => tag?.trim().replace("_", "-") ?? "");
    this.language = nearestLanguage(tags.find((tag) => /^(en|zh)(?![a-z])/i.test(tag))).slice(0, 2);
    this.#chinese = nearestLanguage(tags.find((tag) => /^zh-/i.test(tag)) ?? "zh");
  }

  /** The language, with its script. */
  get locale() {
    return this.language === "zh" ? this.#chinese : this.language;
  }

  /** Set the node's text, or one attribute, to the string named `key`. Returns the node. */
  set(node, key, attribute = "") {
    this.#keys.set(node, { ...this.#keys.get(node), [attribute]: key });
    const text = STRINGS[this.locale][key];
    if (attribute) node.setAttribute(attribute, text);
    else node.textContent = text;
    return node;
  }

  switchTo(language) {
    this.language = language;
    for (const [node, keys] of this.#keys) {
      for (const [attribute, key] of Object.entries(keys)) this.set(node, key, attribute);
    }
  }
}
