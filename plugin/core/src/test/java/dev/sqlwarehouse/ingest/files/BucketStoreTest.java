package dev.sqlwarehouse.ingest.files;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.project.pipe.PathPattern;
import dev.sqlwarehouse.testing.S3Server;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.core.interceptor.Context;
import software.amazon.awssdk.core.interceptor.ExecutionAttributes;
import software.amazon.awssdk.core.interceptor.ExecutionInterceptor;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.BucketVersioningStatus;
import software.amazon.awssdk.services.s3.model.HeadObjectRequest;

/** A writer uploads between a purge's last check and its delete, on a real store. */
@Tag("s3")
class BucketStoreTest {
    private static final String KEY = "a b+ü.csv";

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aVersionedBucketLosesOnlyWhatWasLoaded(boolean raced) throws IOException {
        S3Server server = S3Server.get();
        String bucket = server.newBucket();
        Consumer<String> upload = text -> server.put(bucket, KEY, text.getBytes(StandardCharsets.UTF_8));
        S3Client client = afterEachCheck(server, () -> {
            if (raced) {
                upload.accept("newer");
            }
        });
        try (var store = new BucketStore(client, bucket, PathPattern.of("*.csv"))) {
            client.putBucketVersioning(request -> request.bucket(bucket)
                    .versioningConfiguration(versioning -> versioning.status(BucketVersioningStatus.ENABLED)));
            upload.accept("older");
            upload.accept("loaded");

            assertThat(store.delete(store.list().get(0), "")).isEqualTo(!raced);

            List<String> left = new ArrayList<>();
            for (FileStore.Listed file : store.list()) {
                left.add(Files.readString(store.fetch(file).orElseThrow()));
            }
            assertThat(left).isEqualTo(raced ? List.of("newer") : List.of());
        }
    }

    private static S3Client afterEachCheck(S3Server server, Runnable writer) {
        var interceptor = new ExecutionInterceptor() {
            @Override
            public void afterExecution(Context.AfterExecution context, ExecutionAttributes attributes) {
                if (context.request() instanceof HeadObjectRequest) {
                    writer.run();
                }
            }
        };
        return S3Client.builder()
                .endpointOverride(URI.create(server.endpoint()))
                .region(Region.US_EAST_1)
                .defaultsMode(DefaultsMode.STANDARD)
                .forcePathStyle(true)
                .credentialsProvider(
                        StaticCredentialsProvider.create(AwsBasicCredentials.create(S3Server.KEY_ID, S3Server.SECRET)))
                .overrideConfiguration(settings -> settings.addExecutionInterceptor(interceptor))
                .build();
    }
}
