# Build from the project's root: docker build -f docker/Dockerfile .
FROM python:3.13-slim-trixie AS build
RUN apt-get update && apt-get install --yes --no-install-recommends binutils \
    && pip install --no-cache-dir uv
WORKDIR /source
COPY . .
RUN UV_PROJECT_ENVIRONMENT=/opt/dropfour \
    uv sync --frozen --no-dev --no-editable --extra postgres --compile-bytecode --no-cache
# Leave out the libraries' own tests, the opening books that we do not read, and debugging symbols.
RUN cd /opt/dropfour/lib/python*/site-packages \
    && find llvmlite numba numpy -type d -name tests -prune -exec rm -r {} + \
    && rm bitbully_databases/assets/book_8ply.dat bitbully_databases/assets/book_12ply.dat \
    && strip --strip-unneeded llvmlite/binding/*.so uvloop/*.so

FROM python:3.13-slim-trixie
COPY --from=build /opt/dropfour /opt/dropfour
RUN useradd --uid 10001 --home-dir /data dropfour && install -d -o dropfour /data
USER 10001
ENV PATH=/opt/dropfour/bin:$PATH \
    DROPFOUR_HOME=/data \
    DROPFOUR_HOST=0.0.0.0 \
    DROPFOUR_PORT=7604 \
    NUMBA_CACHE_DIR=/data/kernels
VOLUME /data
EXPOSE 7604
HEALTHCHECK --interval=10s --timeout=5s --start-period=30s \
    CMD ["python", "-m", "dropfour_client.local.health"]
ENTRYPOINT ["dropfour"]
CMD ["serve"]
