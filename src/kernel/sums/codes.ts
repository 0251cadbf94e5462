export { combineCodes, countCodes, emptyEntries, orderByCode, translateCodes } from '../codes.js';
