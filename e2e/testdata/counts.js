// What TestEveryCountOpensThatManyReviews runs in the page. It gives the links to other views, and the counts.
(async () => {
  const { asked } = await import("./static/pages/reviews.js");
  const { filters, query } = await import("./static/route.js");
  const here = location.search;
  const links = [...document.querySelectorAll("a[href^='?']")];
  const counts = links.flatMap((link) => {
    const address = link.getAttribute("href");
    const shown = link.textContent.match(/^\s*([\d,]+)( [a-z ]+)?\s*$/)?.[1].replaceAll(",", "");
    const { reviews } = link.dataset;
    if (new URLSearchParams(address).get("page") !== "reviews" || !(reviews ?? shown)) return [];
    history.replaceState(null, "", address);
    const question = query({ ...filters(), ...asked(), limit: 1 });
    history.replaceState(null, "", here);
    const panel = link.closest(".panel")?.querySelector("h2")?.textContent ?? "";
    return { address, question, panel, number: Number(reviews ?? shown) };
  });
  return JSON.stringify({ links: links.map((link) => link.getAttribute("href")), counts });
})()
