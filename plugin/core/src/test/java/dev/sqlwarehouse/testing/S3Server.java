package dev.sqlwarehouse.testing;

import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.S3Object;

/** A real S3 server: MinIO, from the PATH or from {@code MINIO_HOME/bin}. */
public final class S3Server {
    public static final String KEY_ID = "test-key-id";
    public static final String SECRET = "test-secret-key";
    /** Buckets also answer as hosts under this name, to a client that resolves it to the loopback address. */
    public static final String DOMAIN = "s3.localhost";

    private static final OnDemand<S3Server> SHARED = new OnDemand<>("MinIO", S3Server::launch);

    private final String endpoint;
    private final S3Client client;

    private S3Server(int port) {
        this.endpoint = "http://" + Loopback.HOST + ":" + port;
        this.client = S3Client.builder()
                .endpointOverride(URI.create(endpoint))
                .region(Region.US_EAST_1)
                .defaultsMode(DefaultsMode.STANDARD)
                .forcePathStyle(true)
                .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
                .credentialsProvider(StaticCredentialsProvider.create(AwsBasicCredentials.create(KEY_ID, SECRET)))
                .build();
    }

    public static S3Server get() {
        return SHARED.get();
    }

    private static S3Server launch() {
        Path minio = Programs.find(
                        "minio",
                        Stream.concat(
                                Programs.fromEnvironment("MINIO_HOME").map(home -> home.resolve("bin")),
                                Programs.searchPath()))
                .orElseThrow(() -> new OnDemand.Unavailable(
                        "install MinIO's server (minio-server on conda-forge), on the PATH or in MINIO_HOME/bin"));
        int port = Loopback.freePort();
        var command = new ProcessBuilder(
                minio.toString(), "server", "data", "--certs-dir", "certs", "--address", Loopback.HOST + ":" + port);
        command.environment()
                .putAll(Map.of(
                        "MINIO_ROOT_USER",
                        KEY_ID,
                        "MINIO_ROOT_PASSWORD",
                        SECRET,
                        "MINIO_DOMAIN",
                        DOMAIN,
                        "MINIO_UPDATE",
                        "off",
                        "MINIO_BROWSER",
                        "off"));
        ChildServer.start("minio", command, port);
        var server = new S3Server(port);
        ChildServer.await("MinIO", server::answers);
        return server;
    }

    private boolean answers() {
        try {
            return client.listBuckets().sdkHttpResponse().isSuccessful();
        } catch (SdkException notYet) {
            return false;
        }
    }

    public String endpoint() {
        return endpoint;
    }

    public String newBucket() {
        String name = "b-" + UUID.randomUUID();
        client.createBucket(request -> request.bucket(name));
        return name;
    }

    public void put(String bucket, String key, byte[] content) {
        client.putObject(request -> request.bucket(bucket).key(key), RequestBody.fromBytes(content));
    }

    public void delete(String bucket, String key) {
        client.deleteObject(request -> request.bucket(bucket).key(key));
    }

    public List<String> keys(String bucket) {
        return client.listObjectsV2Paginator(request -> request.bucket(bucket)).contents().stream()
                .map(S3Object::key)
                .toList();
    }

    /** Returns the variables by which a client finds this server and logs in. */
    public Map<String, String> environment() {
        return Map.of("AWS_ENDPOINT_URL", endpoint, "AWS_ACCESS_KEY_ID", KEY_ID, "AWS_SECRET_ACCESS_KEY", SECRET);
    }
}
