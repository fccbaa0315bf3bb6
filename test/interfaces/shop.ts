import type { TestSite } from "../support/site.ts";

const pages = {
  "/": `<title>Shop</title><h1>Shop</h1>
    <form action="/"><input type="search" name="q" aria-label="Search"></form>
    <p><a href="/login">Sign in</a> <a href="/cart">Cart</a>`,
  "/login": `<title>Sign in</title><h1>Your account</h1>
    <form method="post" action="/session">
      <p><label>Email <input id="email" name="email" type="email"></label>
      <p><label>Password <input id="password" name="password" type="password"></label>
      <p><label>Country <select><option>Canada<option>France<option>Japan</select></label>
      <p><label>Photo <input type="file"></label>
      <p><label><input type="checkbox"> Remember me</label>
      <p><button>Sign in</button>
    </form>`,
  "/account": `<title>Account</title><h1>Welcome back</h1><p><a href="/cart">Cart</a>`,
  "/cart": `<title>Cart</title><h1>Your order</h1>
    <p id="item">Blue mug, $12.00
      <label>Quantity <input type="number" value="1" style="width: 4em"></label>
      <button onclick="confirm('Remove the mug?') && item.remove()">Remove</button>
    <p><label><input type="checkbox"> Gift wrap</label>
    <p><button onclick="this.replaceWith('Thank you')">Pay</button>
    <script>fetch("/api/cart").then((reply) => reply.json()).then(({ items }) => console.log(items.length, "in the cart"))</script>`,
};

/** Serves the site that the manual calls `https://shop.test`. */
export function serveShop(site: TestSite) {
  for (const [path, html] of Object.entries(pages)) site.page(html, { path });
  site.route("/session", (_request, response) => {
    response.writeHead(303, { location: "/account", "set-cookie": "session=k7; HttpOnly" }).end();
  });
  site.route("/api/cart", (_request, response) => {
    response.setHeader("content-type", "application/json");
    response.end(JSON.stringify({ items: [{ name: "Blue mug", price: 12 }] }));
  });
}
