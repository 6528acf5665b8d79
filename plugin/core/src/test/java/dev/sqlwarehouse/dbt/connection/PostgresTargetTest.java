package dev.sqlwarehouse.dbt.connection;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.testing.Certificate;
import dev.sqlwarehouse.testing.PostgresServer;
import dev.sqlwarehouse.testing.TestProject;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardProtocolFamily;
import java.net.URI;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.Base64;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A profile reaches PostgreSQL as libpq would, and is refused where libpq would refuse. */
@Tag("postgres")
class PostgresTargetTest {
    @TempDir
    private static Path keys;

    private static Certificate own;
    private static Certificate client;
    private static PostgresServer withTls;

    private TestProject project;

    @BeforeAll
    static void startServer() throws Exception {
        withTls = PostgresServer.ofItsOwn();
        own = Certificate.create(keys, "server");
        client = Certificate.create(keys, "ann");
        withTls.serveTls(own, client, "ann");
    }

    private void start(Path folder, PostgresServer server) {
        project = new TestProject(folder, server.newDatabase());
        project.forgetConnection();
        project.setEnvironment("HOME", folder.toString());
        project.setEnvironment("PGPASSWORD", project.server().password());
        project.setEnvironment("PGUSER", project.server().user());
        project.write("dbt_project.yml", "name: depot\nprofile: depot\n");
    }

    private TestProject.Result show(String keys, String query) {
        URI server = URI.create(project.server().url().substring("jdbc:".length()));
        project.write(
                "profiles.yml",
                "depot: {target: t, outputs: {t: {type: postgres, host: %s, port: %d, dbname: %s, schema: s, %s}}}"
                        .formatted(
                                server.getHost(),
                                server.getPort(),
                                server.getPath().substring(1),
                                keys));
        return project.attempt("show -Dformat=csv -Dsql=\"" + query + "\"");
    }

    private String connect(String keys) {
        return show(
                        keys,
                        "select usename || ' ' || ssl as seen from pg_stat_ssl join pg_stat_activity using (pid) where pid = pg_backend_pid()")
                .output();
    }

    @Test
    void requireChecksTheServerAgainstAnyRootThatThereIs(@TempDir Path folder) throws IOException {
        start(folder, withTls);
        assertThat(connect("sslmode: require")).contains("warehouse true");
        project.write("certs/root.crt", Files.readString(own.pem()));
        assertThat(connect("sslmode: require, sslrootcert: certs/root.crt")).contains("warehouse true");
        assertThat(connect("sslmode: require, sslrootcert: " + client.pem()))
                .contains("cannot connect", "certification path");
        assertThat(connect("sslmode: require, sslrootcert: gone.crt")).contains("cannot connect", "gone.crt");
        assertThat(connect("sslrootcert: system")).contains("cannot connect", "certification path");

        project.write("./.postgresql/root.crt", Files.readString(client.pem()));
        assertThat(connect("sslmode: require")).contains("cannot connect", "certification path");
        project.setEnvironment("PGSSLROOTCERT", own.pem().toString());
        assertThat(connect("sslmode: verify-full")).contains("warehouse true");
        project.write("./.postgresql/root.crl", "");
        assertThat(connect("sslmode: require")).contains("root.crl is not supported");
    }

    @Test
    void aVariableRequiresTlsUnlessTheProfileSaysOtherwise(@TempDir Path folder) {
        start(folder, PostgresServer.get());
        project.write(".env", "PGSSLMODE=require");
        assertThat(connect("sslmode: ''")).contains("cannot connect", "does not support SSL");
        assertThat(connect("sslmode: disable")).contains("warehouse false");
        project.write(".env", "PGREQUIRESSL=1");
        assertThat(connect("")).contains("does not support SSL");
    }

    @Test
    void theUsersOwnCertificateIsFound(@TempDir Path folder) throws IOException {
        start(folder, withTls);
        project.sql("create role ann login superuser");
        assertThat(connect("user: ann, sslmode: require")).contains("cannot connect");
        project.write("./.postgresql/postgresql.crt", Files.readString(client.pem()));
        Files.copy(client.key(), project.file("./.postgresql/postgresql.key"), StandardCopyOption.COPY_ATTRIBUTES);
        assertThat(connect("user: ann, sslmode: require")).contains("ann true");

        // A PKCS#1 key is what follows the header of a PKCS#8 one.
        byte[] wrapped =
                Base64.getMimeDecoder().decode(Files.readString(client.key()).replaceAll("-----.*", ""));
        project.write(
                "rsa.key",
                "-----BEGIN RSA PRIVATE KEY-----\n"
                        + Base64.getMimeEncoder().encodeToString(Arrays.copyOfRange(wrapped, 26, wrapped.length))
                        + "\n-----END RSA PRIVATE KEY-----\n");
        assertThat(connect("user: ann, sslmode: require, sslkey: rsa.key")).contains("ann true");
    }

    @Test
    void aHostThatIsAFolderHoldsTheServersSocket(@TempDir Path folder) throws IOException {
        start(folder, PostgresServer.get());
        URI server = URI.create(project.server().url().substring("jdbc:".length()));
        project.write(
                "profiles.yml",
                "depot: {target: t, outputs: {t: {type: postgres, host: '%s', port: 1, dbname: %s, schema: s}}}"
                        .formatted(folder, server.getPath().substring(1)));
        ExecutorService relay = Executors.newCachedThreadPool();
        try (ServerSocketChannel socket = ServerSocketChannel.open(StandardProtocolFamily.UNIX)
                .bind(UnixDomainSocketAddress.of(folder.resolve(".s.PGSQL.1")))) {
            relay.execute(() -> {
                try {
                    while (true) {
                        SocketChannel near = socket.accept();
                        SocketChannel far =
                                SocketChannel.open(new InetSocketAddress(server.getHost(), server.getPort()));
                        relay.execute(() -> copy(near, far));
                        relay.execute(() -> copy(far, near));
                    }
                } catch (IOException closed) {
                    relay.shutdown();
                }
            });
            assertThat(project.succeeds("show -Dsql=\"select 6 * 7\"")).contains("42");
        }
    }

    private static void copy(SocketChannel from, SocketChannel to) {
        try (to) {
            for (ByteBuffer bytes = ByteBuffer.allocate(8192); from.read(bytes) >= 0; bytes.clear()) {
                to.write(bytes.flip());
            }
        } catch (IOException closed) {
            // The other direction has ended first.
        }
    }

    @Test
    void theSessionHasTheRoleAndTheOptionsThatDbtsWould(@TempDir Path folder) {
        start(folder, withTls);
        project.sql("create role analyst superuser; create role \"Night Shift\" superuser");
        project.setEnvironment("PGOPTIONS", "-c search_path=from_variable");
        project.setEnvironment("PGDATESTYLE", "ISO, DMY");
        String query =
                "select concat_ws(' ', current_user, current_setting('search_path'), '01/02/2024'::date) as seen";
        assertThat(show("role: Analyst", query).output()).contains("analyst from_variable 2024-02-01");
        assertThat(show("role: '\"Night Shift\"', search_path: 'a, b'", query).output())
                .contains("Night Shift a, b 2024-02-01");
        assertThat(show("role: nobody_at_all", query).output()).contains("cannot connect", "nobody_at_all");
    }

    @Test
    void aSecretThatIsFoldedOrEncodedIsStillMasked(@TempDir Path folder) {
        start(folder, withTls);
        project.write(".env", "DBT_ENV_SECRET_NAME=Hidden&Name");
        String secret = "\"{{ env_var('DBT_ENV_SECRET_NAME') }}\"";
        assertThat(connect("role: " + secret))
                .contains("cannot connect", "*****")
                .doesNotContainIgnoringCase("hidden");
        assertThat(connect("dbname: " + secret))
                .contains("cannot connect", "*****")
                .doesNotContainIgnoringCase("hidden");
    }

    @ParameterizedTest
    @CsvSource({
        "PGHOSTADDR, 127.0.0.1, PGHOSTADDR is not supported",
        "PGSERVICE, reports, PGSERVICE is not supported",
        "PGSSLCRL, revoked.crl, PGSSLCRL is not supported",
        "PGSSLMINPROTOCOLVERSION, TLSv1.3, PGSSLMINPROTOCOLVERSION is not supported",
        "PGSSLMODE, required, did you mean 'require'?",
        "PGREQUIREAUTH, scram-sha-256, cannot connect",
        "PGCHANNELBINDING, require, cannot connect",
        "PGTARGETSESSIONATTRS, standby, cannot connect"
    })
    void aVariableThatLimitsTheConnectionIsNeverDropped(
            String name, String value, String refusal, @TempDir Path folder) {
        start(folder, withTls);
        project.setEnvironment(name, value);
        assertThat(connect("")).contains(refusal);
    }
}
