FROM python:3.12-slim

COPY . /src
RUN pip install --no-cache-dir --constraint /src/constraints.txt /src \
    && rm -r /src \
    && useradd --uid 1000 --create-home glint \
    && install -d -o glint -g glint -m 700 /data

USER glint
ENV GLINT_DATA_DIR=/data
VOLUME /data
EXPOSE 8000
CMD ["glint", "serve", "--host", "0.0.0.0"]
