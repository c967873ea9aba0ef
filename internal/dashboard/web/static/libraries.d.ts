export * from "../libraries.js";
