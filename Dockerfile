ARG NODE_IMAGE=node:24-slim

FROM ${NODE_IMAGE} AS build
WORKDIR /src
COPY . .
# Such as /berth. Next.js fixes it at build time.
ARG BERTH_BASE_PATH=
# The prepare script builds dist/.
RUN npm ci && npm prune --omit=dev --ignore-scripts

FROM ${NODE_IMAGE}
WORKDIR /app
ENV NODE_ENV=production
# All but SQLite's driver is bundled. The files stay root's, since Berth writes only its history.
COPY --from=build /src/package.json ./
COPY --from=build /src/node_modules node_modules
COPY --from=build /src/dist dist
# A number, so that Kubernetes can verify runAsNonRoot.
USER 1000:1000
EXPOSE 3000
ENTRYPOINT ["node", "dist/berth.js"]
CMD ["serve", "--host", "0.0.0.0"]
