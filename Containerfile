# mpish with compilers, for macOS and Windows:
#   docker build -t mpish -f Containerfile .
#   docker run --rm -it -v "$PWD":/code mpish run -n 2 program.c
FROM golang:1.26 AS build
COPY . /mpish
RUN cd /mpish && CGO_ENABLED=0 go build -trimpath -o /usr/local/bin/mpish ./cmd/mpish

FROM debian:stable-slim
RUN apt-get update && apt-get install -y --no-install-recommends gcc g++ gfortran libc6-dev make python3-mpi4py \
    && rm -rf /var/lib/apt/lists/*
COPY --from=build /usr/local/bin/mpish /usr/local/bin/
WORKDIR /code
ENTRYPOINT ["mpish"]
