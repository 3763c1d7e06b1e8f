// A scanned box's reading is selected, so that typing replaces it. A held Enter key must not confirm boxes unseen.
{
  const first = document.querySelector(".scanned input[autofocus]");
  first?.focus();
  first?.select();
  document.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && event.repeat && event.target.closest(".scanned")) event.preventDefault();
  });
}
