FROM python:3.13-slim-bookworm AS build
COPY . /source
RUN python -m venv /opt/resolveai \
    && /opt/resolveai/bin/pip install --no-cache-dir --constraint /source/constraints.txt '/source[oidc]'

FROM python:3.13-slim-bookworm
# A worker checks out the revisions that it replays, from a mounted repository that another user owns.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends git \
    && rm -rf /var/lib/apt/lists/* \
    && git config --system --add safe.directory '*' \
    && useradd --uid 10001 --create-home resolveai \
    && install --directory --owner resolveai --mode 700 /data
COPY --from=build /opt/resolveai /opt/resolveai
ENV PATH=/opt/resolveai/bin:$PATH RESOLVEAI_HOME=/data RESOLVEAI_LOG_LEVEL=INFO
USER resolveai
# Mount resolveai.toml and the agents' source here.
WORKDIR /agents
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["resolveai"]
CMD ["serve", "--host", "0.0.0.0"]
