for (const time of document.querySelectorAll("time[datetime]")) {
  time.textContent = new Date(time.dateTime).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
}
for (const input of document.querySelectorAll("[data-browser-zone]")) input.value = Intl.DateTimeFormat().resolvedOptions().timeZone;
