package dev.sqlwarehouse.ingest.files;

import dev.sqlwarehouse.ingest.TemporaryCopy;
import dev.sqlwarehouse.project.pipe.PathPattern;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.S3Exception;
import software.amazon.awssdk.services.s3.model.S3Object;

/** Reads objects in a store that speaks S3. An object's stamp is its ETag. */
final class BucketStore implements FileStore {
    private static final int FORBIDDEN = 403;
    private static final int NOT_FOUND = 404;
    private static final int PRECONDITION_FAILED = 412;
    private static final int NOT_IMPLEMENTED = 501;

    private final S3Client client;
    private final String bucket;
    private final String root;
    private final PathPattern pattern;
    private @Nullable TemporaryCopy copy;

    BucketStore(S3Client client, String bucket, PathPattern pattern) {
        this.client = client;
        this.bucket = bucket;
        this.root = "s3://" + bucket + "/";
        this.pattern = pattern;
    }

    @Override
    public List<Listed> list() throws IOException {
        var names = new FileNames(pattern);
        List<Listed> files = new ArrayList<>();
        try {
            for (S3Object object : client.listObjectsV2Paginator(request -> request.bucket(bucket)
                            .prefix(pattern.prefix())
                            .delimiter(pattern.depth() == 1 ? "/" : null))
                    .contents()) {
                if (names.test(object.key())) {
                    files.add(new Listed(root + object.key(), object.size(), object.lastModified(), object.eTag()));
                }
            }
        } catch (SdkException failure) {
            throw refused(failure);
        }
        files.sort(Comparator.comparing(Listed::origin));
        return files;
    }

    @Override
    public Optional<Path> fetch(Listed file) throws IOException {
        if (copy == null) {
            copy = new TemporaryCopy();
        }
        try (InputStream content = client.getObject(
                request -> request.bucket(bucket).key(key(file)).ifMatch(file.stamp()))) {
            Path path = copy.fill(content);
            if (Files.size(path) != file.size()) {
                throw new IOException("the store sent " + Files.size(path) + " of its " + file.size() + " bytes");
            }
            return Optional.of(path);
        } catch (SdkException failure) {
            if (hasStatus(failure, NOT_FOUND) || hasStatus(failure, PRECONDITION_FAILED)) {
                return Optional.empty();
            }
            throw refused(failure);
        }
    }

    @Override
    public boolean heldStill(Listed file) {
        return true;
    }

    @Override
    public boolean lacks(String origin) throws IOException {
        try {
            if (origin.startsWith(root)) {
                client.headObject(request -> request.bucket(bucket).key(origin.substring(root.length())));
            }
            return false;
        } catch (SdkException failure) {
            if (hasStatus(failure, NOT_FOUND)) {
                return true;
            }
            throw refused(failure);
        }
    }

    // Some stores ignore the condition on a delete, so it is also checked just before.
    @Override
    public boolean delete(Listed file, String version) throws IOException {
        try {
            client.headObject(request -> request.bucket(bucket).key(key(file)).ifMatch(file.stamp()));
            String marker = client.deleteObject(
                            request -> request.bucket(bucket).key(key(file)).ifMatch(file.stamp()))
                    .versionId();
            return marker == null || !restoresNewer(file, marker);
        } catch (SdkException failure) {
            if (hasStatus(failure, NOT_FOUND) || hasStatus(failure, PRECONDITION_FAILED)) {
                return hasStatus(failure, NOT_FOUND);
            }
            throw refused(failure);
        }
    }

    /**
     * In a versioned bucket a delete only adds a marker, which is taken back if it hides an upload that came after the check.
     * Deleting the loaded version by its id would instead bring back an older one, which would then land.
     */
    private boolean restoresNewer(Listed file, String marker) throws IOException {
        boolean hidesNewer;
        try {
            hidesNewer = client
                    .listObjectVersions(request -> request.bucket(bucket)
                            .prefix(key(file))
                            .keyMarker(key(file))
                            .versionIdMarker(marker)
                            .maxKeys(1))
                    .versions()
                    .stream()
                    .anyMatch(below ->
                            below.key().equals(key(file)) && !below.eTag().equals(file.stamp()));
        } catch (S3Exception failure) {
            // A purge needs no right to list versions, and a store that honours the condition needs no second look.
            if (hasStatus(failure, FORBIDDEN) || hasStatus(failure, NOT_IMPLEMENTED)) {
                return false;
            }
            throw failure;
        }
        if (hidesNewer) {
            try {
                client.deleteObject(
                        request -> request.bucket(bucket).key(key(file)).versionId(marker));
            } catch (SdkException failure) {
                throw new IOException(
                        "a newer upload stays hidden until the delete marker " + marker + " is removed: "
                                + failure.getMessage(),
                        failure);
            }
        }
        return hidesNewer;
    }

    private String key(Listed file) {
        return file.origin().substring(root.length());
    }

    private static boolean hasStatus(SdkException failure, int status) {
        return failure instanceof S3Exception answer && answer.statusCode() == status;
    }

    private static IOException refused(SdkException failure) {
        return new IOException(failure.getMessage(), failure);
    }

    @Override
    public void close() throws IOException {
        client.close();
        if (copy != null) {
            copy.close();
        }
    }
}
