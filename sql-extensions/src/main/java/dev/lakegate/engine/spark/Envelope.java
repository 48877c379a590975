package dev.lakegate.engine.spark;

import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.MessageDigest;
import java.security.spec.X509EncodedKeySpec;
import javax.crypto.Cipher;
import javax.crypto.KeyAgreement;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** Encrypts one message for one reader: an X25519 agreement on throwaway keys, then AES-GCM. */
final class Envelope {
  private static final String CURVE = "X25519";

  private Envelope() {}

  /** The reader's side. */
  static final class Recipient {
    private final KeyPair keys = newKeys();

    byte[] publicKey() {
      return keys.getPublic().getEncoded();
    }

    byte[] open(byte[][] sealed) {
      return crypt(Cipher.DECRYPT_MODE, keys, sealed[0], sealed[1]);
    }
  }

  /** The writer's public key, and the cipher text. */
  static byte[][] close(byte[] message, byte[] recipientKey) {
    KeyPair keys = newKeys();
    return new byte[][] {
      keys.getPublic().getEncoded(), crypt(Cipher.ENCRYPT_MODE, keys, recipientKey, message)
    };
  }

  private static KeyPair newKeys() {
    try {
      return KeyPairGenerator.getInstance(CURVE).generateKeyPair();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("This JVM lacks " + CURVE, e);
    }
  }

  private static byte[] crypt(int mode, KeyPair own, byte[] otherKey, byte[] input) {
    try {
      KeyAgreement agreement = KeyAgreement.getInstance(CURVE);
      agreement.init(own.getPrivate());
      agreement.doPhase(
          KeyFactory.getInstance(CURVE).generatePublic(new X509EncodedKeySpec(otherKey)), true);
      byte[] key = MessageDigest.getInstance("SHA-256").digest(agreement.generateSecret());
      Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
      // Each key seals one message, so a fixed nonce is safe.
      cipher.init(mode, new SecretKeySpec(key, "AES"), new GCMParameterSpec(128, new byte[12]));
      return cipher.doFinal(input);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("A message between driver and executor was altered", e);
    }
  }
}
