const { createApp, ref, watchEffect } = Vue;
const { createRouter, createWebHistory } = VueRouter;

function useData(address) {
  const state = ref({ loading: true });
  watchEffect(async () => {
    const response = await fetch(address(), { headers: { Accept: "application/json" } });
    state.value = { status: response.status, data: response.ok ? await response.json() : null };
    if (state.value.data?.title) document.title = state.value.data.title;
  });
  return state;
}

const List = {
  props: ["number"],
  setup: (props) => ({ state: useData(() => `/api/posts?page=${props.number ?? 1}`) }),
  template: `
    <p v-if="state.loading">加载中</p>
    <ul v-else>
      <li v-for="post in state.data.posts"><RouterLink :to="'/post/' + post.id">{{ post.title }}</RouterLink></li>
      <li v-if="state.data.next"><RouterLink :to="'/page/' + state.data.next">下一页</RouterLink></li>
    </ul>`,
};

const Post = {
  props: ["id"],
  setup: (props) => ({ state: useData(() => `/api/posts/${props.id}`) }),
  template: `
    <p v-if="state.loading">加载中</p>
    <p v-else-if="state.status === 404">这篇文章不存在</p>
    <p v-else-if="!state.data">出错了，请重试</p>
    <article v-else>
      <h1>{{ state.data.title }}</h1>
      <p>{{ state.data.text }}</p>
      <img :src="'/photos/' + id + '.jpg'" />
    </article>`,
};

function withHead(markup, text) {
  return { mounted: () => document.head.insertAdjacentHTML("beforeend", markup), template: `<p>${text}</p>` };
}

const router = createRouter({
  history: createWebHistory(),
  routes: [
    { path: "/", component: List },
    { path: "/page/:number", component: List, props: true },
    { path: "/post/:id", component: Post, props: true },
    { path: "/about", component: () => import("/about.js") },
    { path: "/company", redirect: "/about" },
    { path: "/account", component: withHead('<meta name="robots" content="noindex">', "我的账户") },
    { path: "/print", component: withHead('<link rel="canonical" href="/about">', "打印版") },
    { path: "/:rest(.*)", component: { template: "<h1>页面走丢了</h1><p>{{ $route.path }}</p>" } },
  ],
});

createApp({
  template: `
    <nav>
      <RouterLink v-for="to in ['/', '/company', '/account', '/print', '/no/such/view', '/post/999']" :to="to">菜单</RouterLink>
    </nav>
    <main><RouterView /></main>`,
})
  .use(router)
  .mount("#app");
