import { namedError } from "../../core/error.js";
import type { Actor } from "./actor.js";
import { createActor } from "./create-actor.js";
import type { FramePool } from "./pool.js";
import type { Member } from "./settings.js";
import { type Subject, subjectOf } from "./subject.js";

// Each holds its mesh and textures on every thread.
const MOST_KEPT_ACTORS = 6;

export interface Booked {
  key: string;
  subject: Subject;
  actor: Actor;
}

const looksOf = ({ rig, rigBoneMap, body, hide, isTextured, numbersVertices }: Member): string =>
  JSON.stringify([rig, rigBoneMap, body, hide, isTextured, numbersVertices]);

/** The actors that were last used, here and on the pool's threads. */
export class Troupe {
  /** The least recently used first. */
  readonly #booked = new Map<string, Booked>();
  readonly #subjects = new Map<string, Subject>();
  readonly #hashes = new Map<string, string>();

  constructor(private readonly pool: FramePool) {}

  /** Changes when the character's file does. */
  async hashOf(member: Member): Promise<string> {
    return this.#hashes.get(looksOf(member)) ?? (await this.#subjectOf(member)).sha256;
  }

  /** Each member gets an actor of its own. */
  async book(members: Member[]): Promise<Booked[]> {
    const looks = members.map(looksOf);
    const keys = looks.map(
      (own, index) => own + looks.slice(0, index).filter((other) => other === own).length,
    );
    const idle = [...this.#booked.keys()].filter((key) => !keys.includes(key));
    for (const key of idle.slice(0, Math.max(0, idle.length + keys.length - MOST_KEPT_ACTORS)))
      this.#release(key);
    for (const [index, key] of keys.entries()) {
      const booked = this.#booked.get(key) ?? (await this.#create(key, members[index]));
      this.#booked.delete(key);
      this.#booked.set(key, booked);
    }
    return keys.map((key) => this.#booked.get(key)!);
  }

  dispose(): void {
    for (const { actor } of this.#booked.values()) actor.dispose();
    this.#booked.clear();
  }

  async #subjectOf(member: Member): Promise<Subject> {
    const looks = looksOf(member);
    const subject = this.#subjects.get(looks) ?? (await subjectOf(member));
    this.#hashes.set(looks, subject.sha256);
    this.#subjects.set(looks, subject);
    if (this.#subjects.size > MOST_KEPT_ACTORS)
      this.#subjects.delete([...this.#subjects.keys()][0]);
    return subject;
  }

  async #create(key: string, member: Member): Promise<Booked> {
    const subject = await this.#subjectOf(member);
    this.pool.tell({ key, actorData: subject.actorData });
    try {
      return { key, subject, actor: await createActor(subject.actorData) };
    } catch (cause) {
      this.pool.tell({ key });
      throw member.rig === undefined ? cause : namedError(member.rig, cause);
    }
  }

  #release(key: string): void {
    this.#booked.get(key)?.actor.dispose();
    this.#booked.delete(key);
    this.pool.tell({ key });
  }
}
