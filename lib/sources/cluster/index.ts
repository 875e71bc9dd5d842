export { configMapFeed } from './config-map';
export { connect } from './connect';
export { clusterSource } from './job-source';
