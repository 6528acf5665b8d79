package dev.sqlwarehouse.libraries;

import java.util.List;

/** Lists the libraries that only some projects or goals need. The core's POM declares them as provided. */
public enum Library {
    TRINO("io/trino/jdbc/TrinoDriver.class", "io.trino:trino-jdbc"),
    MARIADB("org/mariadb/jdbc/Driver.class", "org.mariadb.jdbc:mariadb-java-client"),
    KAFKA("org/apache/kafka/clients/consumer/KafkaConsumer.class", "org.apache.kafka:kafka-clients"),
    S3(
            "software/amazon/awssdk/services/s3/S3Client.class",
            "software.amazon.awssdk:s3",
            "software.amazon.awssdk:url-connection-client"),
    UNIX_SOCKETS(
            "org/newsclub/net/unix/AFUNIXSocketFactory.class",
            "com.kohlschutter.junixsocket:junixsocket-common",
            "com.kohlschutter.junixsocket:junixsocket-native-common"),
    ARCHIVES("org/apache/commons/compress/archivers/ArchiveEntry.class", "org.apache.commons:commons-compress"),
    SITE(
            "META-INF/maven/org.webjars.npm/echarts/pom.properties",
            "org.webjars.npm:d3",
            "org.webjars.npm:dagre",
            "org.webjars.npm:echarts",
            "org.webjars.npm:marked",
            "org.webjars:highlightjs"),
    COMMAND_LINE("picocli/CommandLine.class", "info.picocli:picocli");

    private final String resource;
    private final String coordinates;

    Library(String resource, String... coordinates) {
        this.resource = resource;
        this.coordinates = String.join(" ", coordinates);
    }

    /** Returns the {@code groupId:artifactId} of each of its jars. */
    public List<String> coordinates() {
        return List.of(coordinates.split(" ", -1));
    }

    public boolean isOnClassPath() {
        return Library.class.getResource("/" + resource) != null;
    }
}
