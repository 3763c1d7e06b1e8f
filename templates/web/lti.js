// LTI platform storage: ask the LMS's own window to keep or return a value. Resolves to null if it will not.
function askPlatform({ frame, origin }, message) {
  return new Promise((resolve) => {
    const id = Math.random().toString(36).slice(2), host = window.opener || window.parent;
    window.addEventListener("message", (reply) => {
      if (reply.origin === origin && reply.data?.message_id === id) resolve(reply.data);
    });
    setTimeout(resolve, 1500, null);
    try { (frame === "_parent" ? host : host.frames[frame]).postMessage({ ...message, message_id: id }, origin); }
    catch { resolve(null); }
  });
}

async function continueLaunch(element) {
  const { state, frame, step } = element.dataset, key = "state_" + state;
  if (step === "put") {
    await askPlatform(element.dataset, { subject: "lti.put_data", key, value: state });
    location.replace(element.href);
  } else if (step === "return") {
    element.submit();
  } else if (frame && (await askPlatform(element.dataset, { subject: "lti.get_data", key }))?.value === state) {
    element.submit();
  }
}

document.querySelectorAll("[data-step]").forEach(continueLaunch);

// Dynamic Registration ends when the LMS is told to close our window. The message holds nothing secret.
document.querySelector("[data-closes-registration]")?.addEventListener("click", () => {
  (window.opener || window.parent).postMessage({ subject: "org.imsglobal.lti.close" }, "*");
});
