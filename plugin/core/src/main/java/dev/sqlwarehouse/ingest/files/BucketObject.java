package dev.sqlwarehouse.ingest.files;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.Secrets;
import dev.sqlwarehouse.project.pipe.Bucket;
import java.io.IOException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.PutObjectRequest;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** Represents one object of a bucket, for an export to write. */
public final class BucketObject implements AutoCloseable {
    private static final int NOT_FOUND = 404;
    private static final int FORBIDDEN = 403;
    private static final int PRECONDITION_FAILED = 412;
    private static final String WRITER = "warehouse-writer";

    private final S3Client client;
    private final String bucket;
    private final String key;

    public BucketObject(
            Bucket bucket, String key, Location location, Map<String, String> environment, Secrets secrets) {
        this.client = BucketLogin.client(bucket, location, environment, secrets);
        this.bucket = bucket.name();
        this.key = key;
    }

    /** A login that may only write cannot tell, and then writes again. */
    public Optional<String> version() throws IOException {
        return head().map(HeadObjectResponse::eTag);
    }

    /** Returns the name that the last upload gave for its writer. */
    public Optional<String> writer() throws IOException {
        return head().map(head -> head.metadata().get(WRITER))
                .map(name -> URLDecoder.decode(name, StandardCharsets.UTF_8));
    }

    /** Returns whether the login may see if the object exists. */
    public boolean isVisible() {
        try {
            client.headObject(request -> request.bucket(bucket).key(key));
            return true;
        } catch (SdkException failure) {
            return !has(failure, FORBIDDEN);
        }
    }

    private Optional<HeadObjectResponse> head() throws IOException {
        try {
            return Optional.of(
                    client.headObject(request -> request.bucket(bucket).key(key)));
        } catch (SdkException failure) {
            if (has(failure, NOT_FOUND) || has(failure, FORBIDDEN)) {
                return Optional.empty();
            }
            throw new IOException(failure.getMessage(), failure);
        }
    }

    private static boolean has(SdkException failure, int status) {
        return failure instanceof S3Exception answer && answer.statusCode() == status;
    }

    public void upload(Path file, String writer) throws IOException {
        try {
            client.putObject(uploadBy(writer).build(), file);
        } catch (SdkException failure) {
            throw new IOException(failure.getMessage(), failure);
        }
    }

    /** Returns false, and leaves the object as it is, if there is one. */
    public boolean uploadIfAbsent(Path file, String writer) throws IOException {
        try {
            client.putObject(uploadBy(writer).ifNoneMatch("*").build(), file);
            return true;
        } catch (SdkException failure) {
            if (has(failure, PRECONDITION_FAILED)) {
                return false;
            }
            throw new IOException(failure.getMessage(), failure);
        }
    }

    private PutObjectRequest.Builder uploadBy(String writer) {
        return PutObjectRequest.builder()
                .bucket(bucket)
                .key(key)
                .metadata(Map.of(WRITER, URLEncoder.encode(writer, StandardCharsets.UTF_8)));
    }

    void delete() throws IOException {
        try {
            client.deleteObject(request -> request.bucket(bucket).key(key));
        } catch (SdkException failure) {
            throw new IOException(failure.getMessage(), failure);
        }
    }

    @Override
    public void close() {
        client.close();
    }
}
