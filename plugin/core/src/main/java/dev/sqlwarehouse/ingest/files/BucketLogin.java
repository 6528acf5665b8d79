package dev.sqlwarehouse.ingest.files;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.Secrets;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.project.pipe.Bucket;
import dev.sqlwarehouse.project.pipe.FileInput;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.profiles.Profile;
import software.amazon.awssdk.profiles.ProfileFile;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;

/** Makes a bucket's client. The SDK's own search is not used, because it ends by probing a metadata address. */
final class BucketLogin {
    private final Bucket bucket;
    private final Location location;
    private final Map<String, String> environment;
    private final ProfileFile profiles;

    private BucketLogin(Bucket bucket, Location location, Map<String, String> environment) {
        this.bucket = bucket;
        this.location = location;
        this.environment = environment;
        ProfileFile.Aggregator files = ProfileFile.aggregator();
        profileFile("AWS_SHARED_CREDENTIALS_FILE", "credentials", ProfileFile.Type.CREDENTIALS)
                .ifPresent(files::addFile);
        profileFile("AWS_CONFIG_FILE", "config", ProfileFile.Type.CONFIGURATION).ifPresent(files::addFile);
        this.profiles = files.build();
    }

    static FileStore open(FileInput input, Bucket bucket, Map<String, String> environment, Secrets secrets) {
        return new BucketStore(client(bucket, input.location(), environment, secrets), bucket.name(), input.path());
    }

    static S3Client client(Bucket bucket, Location location, Map<String, String> environment, Secrets secrets) {
        return new BucketLogin(bucket, location, environment).connect(secrets);
    }

    private S3Client connect(Secrets secrets) {
        Bucket.AccessKeys keys = keys();
        secrets.add(keys.id());
        secrets.add(keys.secret());
        keys.sessionToken().ifPresent(secrets::add);
        AwsCredentials credentials = keys.sessionToken()
                .<AwsCredentials>map(token -> AwsSessionCredentials.create(keys.id(), keys.secret(), token))
                .orElseGet(() -> AwsBasicCredentials.create(keys.id(), keys.secret()));
        S3ClientBuilder builder = S3Client.builder()
                .httpClientBuilder(UrlConnectionHttpClient.builder())
                .defaultsMode(DefaultsMode.STANDARD)
                .overrideConfiguration(settings ->
                        settings.defaultProfileFile(ProfileFile.aggregator().build()))
                .credentialsProvider(StaticCredentialsProvider.create(credentials))
                .region(Region.of(bucket.region()
                        .or(() -> variable("AWS_REGION"))
                        .or(() -> variable("AWS_DEFAULT_REGION"))
                        .or(() -> property("region"))
                        .orElse("us-east-1")))
                .forcePathStyle(bucket.pathStyle())
                // Most other stores do not know AWS's newer checksums.
                .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
                .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED);
        bucket.endpoint()
                .or(() -> variable("AWS_ENDPOINT_URL_S3")
                        .or(() -> variable("AWS_ENDPOINT_URL"))
                        .or(() -> property("endpoint_url"))
                        .map(URI::create))
                .ifPresent(builder::endpointOverride);
        return builder.build();
    }

    private Bucket.AccessKeys keys() {
        return bucket.keys()
                .or(() -> bucket.profile().isPresent()
                        ? Optional.empty()
                        : keysIn(name -> variable(name.toUpperCase(Locale.ROOT))))
                .or(() -> keysIn(this::property))
                .orElseThrow(() -> new WarehouseException(
                        location,
                        "there are no credentials for the bucket " + bucket.name(),
                        "set access_key_id and secret_access_key, or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or put keys in the profile '"
                                + profileName() + "'"));
    }

    private static Optional<Bucket.AccessKeys> keysIn(Function<String, Optional<String>> settings) {
        return settings.apply("aws_access_key_id")
                .flatMap(id -> settings.apply("aws_secret_access_key")
                        .map(secret -> new Bucket.AccessKeys(id, secret, settings.apply("aws_session_token"))));
    }

    private Optional<ProfileFile> profileFile(String variable, String name, ProfileFile.Type type) {
        return variable(variable)
                .map(Path::of)
                .or(() -> variable("HOME").or(() -> variable("USERPROFILE")).map(home -> Path.of(home, ".aws", name)))
                .filter(Files::isRegularFile)
                .map(path -> {
                    try {
                        return ProfileFile.builder().content(path).type(type).build();
                    } catch (IllegalArgumentException | IllegalStateException | UncheckedIOException malformed) {
                        throw new WarehouseException(
                                Location.of(path.toString()),
                                "the profile file cannot be read: " + malformed.getMessage(),
                                "correct it");
                    }
                });
    }

    private String profileName() {
        return bucket.profile().or(() -> variable("AWS_PROFILE")).orElse("default");
    }

    private Optional<String> property(String name) {
        Optional<Profile> profile = profiles.profile(profileName());
        return profile.flatMap(found -> found.property(name)).filter(value -> !value.isBlank());
    }

    private Optional<String> variable(String name) {
        return Optional.ofNullable(environment.get(name)).filter(value -> !value.isBlank());
    }
}
