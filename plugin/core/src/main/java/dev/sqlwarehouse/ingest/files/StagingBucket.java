package dev.sqlwarehouse.ingest.files;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.Secrets;
import dev.sqlwarehouse.engine.load.StagingLocation;
import dev.sqlwarehouse.libraries.Libraries;
import dev.sqlwarehouse.libraries.Library;
import dev.sqlwarehouse.project.pipe.Bucket;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** Stages files under an address in S3. */
public record StagingBucket(URI address, Map<String, String> environment, Secrets secrets, Libraries libraries)
        implements StagingLocation {

    @Override
    public String put(String name, Path file) throws IOException {
        try (BucketObject object = objectIn(name)) {
            object.upload(file, name);
        }
        return address.toString().replaceFirst("/*$", "/") + name;
    }

    @Override
    public void remove(String name) throws IOException {
        try (BucketObject object = objectIn(name)) {
            object.delete();
        }
    }

    /** A store other than AWS seldom has a host name for each bucket. */
    private BucketObject objectIn(String name) {
        libraries.require(Library.S3);
        boolean pathStyle =
                environment.containsKey("AWS_ENDPOINT_URL_S3") || environment.containsKey("AWS_ENDPOINT_URL");
        var bucket = new Bucket(
                address.getAuthority(),
                Optional.empty(),
                Optional.empty(),
                pathStyle,
                Optional.empty(),
                Optional.empty());
        return new BucketObject(
                bucket,
                (address.getPath() + "/" + name).replaceAll("/+", "/").substring(1),
                Location.NONE,
                environment,
                secrets);
    }
}
